"""English stop words. Released analyzers read by them, so they may not change."""

CONNECTORS = frozenset("a an and as at by for from in of on the to with".split())
STOP_WORDS = CONNECTORS | frozenset(
    """about above across after again against al all almost along already also although always am among another any
    anyone anything are aren't around be because been before being below besides between beyond both but can can't
    cannot could couldn't did didn't do does doesn't doing don't done down due during e.g each eg either else enough et
    etc even ever every few further furthermore had has hasn't have haven't having he hence her here hers herself him
    himself his how however i i'm i've i.e ie if indeed instead into is isn't it its itself just less let many may me
    might more moreover most much must my myself namely neither never nevertheless no nor not nothing now off often once
    only onto or other others otherwise our ours ourselves out over own per perhaps quite rather said same says several
    shall she should since so some something sometimes still such than that their theirs them themselves then there
    thereby therefore these they they're this those though through throughout thus too toward towards under unless
    unlike until up upon us using various versus very via vs was wasn't we we're we've were what whatever when whenever
    where whereas whether which while who whom whose why will within without won't would yet you you're your yours
    yourself""".split()
)
