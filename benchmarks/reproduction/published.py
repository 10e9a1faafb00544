"""The papers' figures: Chen et al. 2018, Tables 2, 3, 4 and 6, and the text of Yang et al. 2019, Section 4.5."""

import itertools

_CHEN_SETS = ("nus", "semeval", "krapivin")
_TABLE_2 = {
    "TF-IDF": (0.136, 0.184, 0.128, 0.194, 0.129, 0.160),
    "TextRank": (0.195, 0.196, 0.176, 0.187, 0.189, 0.162),
    "SingleRank": (0.140, 0.173, 0.135, 0.176, 0.189, 0.162),
    "ExpandRank": (0.132, 0.164, 0.139, 0.170, 0.081, 0.126),
    "TopicRank": (0.115, 0.123, 0.083, 0.099, 0.117, 0.112),
    "Maui": (0.249, 0.268, 0.044, 0.039, 0.249, 0.216),
    "KEA": (0.069, 0.084, 0.025, 0.026, 0.110, 0.152),
    "RNN": (0.169, 0.127, 0.157, 0.124, 0.135, 0.088),
    "CopyRNN": (0.334, 0.326, 0.291, 0.304, 0.311, 0.266),
    "CopyRNN_F": (0.323, 0.289, 0.270, 0.270, 0.293, 0.222),
    "CorrRNN_C": (0.361, 0.335, 0.296, 0.319, 0.311, 0.273),
    "CorrRNN_R": (0.354, 0.328, 0.306, 0.312, 0.314, 0.270),
    "CorrRNN": (0.358, 0.330, 0.320, 0.320, 0.318, 0.278),
}
_TABLE_3 = {
    "CopyRNN": (0.740, 0.713, 0.682, 0.667, 0.622, 0.625),
    "CopyRNN_F": (0.743, 0.720, 0.692, 0.681, 0.635, 0.657),
    "CorrRNN_C": (0.781, 0.747, 0.728, 0.694, 0.649, 0.642),
    "CorrRNN_R": (0.770, 0.742, 0.718, 0.692, 0.669, 0.657),
    "CorrRNN": (0.771, 0.752, 0.752, 0.720, 0.659, 0.647),
}
_TABLE_4 = {
    "RNN": (0.050, None, 0.041, None, 0.095, None),
    "CopyRNN": (0.058, 0.213, 0.043, 0.228, 0.113, 0.162),
    "CopyRNN_F": (0.057, 0.216, 0.043, 0.233, 0.112, 0.164),
    "CorrRNN_C": (0.064, 0.215, 0.041, 0.231, 0.121, 0.168),
    "CorrRNN_R": (0.054, 0.223, 0.041, 0.250, 0.103, 0.163),
    "CorrRNN": (0.059, 0.229, 0.041, 0.243, 0.108, 0.166),
}
_TABLE_6 = {
    "TF-IDF": (0.270,),
    "TextRank": (0.097,),
    "SingleRank": (0.256,),
    "ExpandRank": (0.269,),
    "TopicRank": (0.154,),
    "CopyRNN": (0.164,),
    "CorrRNN": (0.173,),
}
_YANG_PRESENT = {"CovRNN": (0.323, 0.270), "SelfAttnKP+similarity": (None, 0.279)}
_YANG_ABSENT = {"CopyRNN": (0.078, 0.134), "CovRNN": (0.084, 0.144), "SelfAttnKP+similarity": (0.092, 0.157)}

# From a system, a test set and a measure to the figure.
PUBLISHED = {
    (system, *column): figure
    for rows, test_sets, measures in (
        (_TABLE_2, _CHEN_SETS, ("present_f1@5", "present_f1@10")),
        (_TABLE_3, _CHEN_SETS, ("present_ndcg@5", "present_ndcg@10")),
        (_TABLE_4, _CHEN_SETS, ("absent_recall@10", "absent_ndcg@10")),
        (_TABLE_6, ("duc",), ("present_f1@10",)),
        (_YANG_PRESENT, ("kp20k",), ("present_f1@4", "present_f1@8")),
        (_YANG_ABSENT, ("mean",), ("absent_recall@10", "absent_recall@50")),
    )
    for system, figures in rows.items()  # type: ignore[attr-defined]
    for column, figure in zip(itertools.product(test_sets, measures), figures, strict=True)
    if figure is not None
}
