"""PDF with a text layer: from its glyphs to lines, paragraphs and a title."""
