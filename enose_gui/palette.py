"""Colours for series, after Okabe and Ito and Paul Tol: apart for colour-blind eyes, on light and on dark."""

SERIES = (
    "#1a7fc4", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8a7be0", "#999933",
    "#ee6677", "#44bb99", "#aa4499", "#b5835a", "#77aadd", "#c9b400", "#3f9b46", "#8d8d8d",
)  # fmt: skip

# On a straight scale, one sensor that rises tenfold would shrink the rest of a radar to a dot.
RADAR_LOG_ABOVE = 5.0


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]
