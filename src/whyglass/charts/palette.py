"""The colours that are the same in every theme, for data sets as well as specifications."""

RAISES = "#e0384f"
LOWERS = "#2678dd"
ACCENT = "#8b5cf6"
# By position in the model's classes. None is the red or blue that stands for a sign.
CLASS_COLOURS = [
    *("#14a38b", "#ef8a17", "#8b5cf6", "#d95fb3", "#7fa61f"),
    *("#2bb3d6", "#a9714b", "#d4b106", "#64748b", "#f08c86"),
]
