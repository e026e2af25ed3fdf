"""The figures of Malherbe, Vanrompay and Aufaure (2015), on their own data: ROC-AUC, log loss and MSE."""

# The rows of table 4 are unlabelled in our copy of the paper. They are read in the order of table 5.
FIGURES: dict[str, dict[str, tuple[float, float, float]]] = {
    "offers": {
        "constant": (0.50, 0.69, 0.25),
        "maximum": (0.73, 1.41, 0.49),
        "distance": (0.75, 2.20, 0.57),
        "independent-neighbours": (0.70, 4.02, 0.26),
        "independent-forest": (0.70, 12.56, 0.28),
        "independent-sigmoid": (0.76, 0.72, 0.22),
        "top-k-neighbours": (0.76, 1.41, 0.19),
        "top-k-forest": (0.74, 0.58, 0.20),
        "top-k-sigmoid": (0.77, 0.58, 0.20),
    },
    "matching": {
        "constant": (0.50, 0.69, 0.25),
        "maximum": (0.70, 1.74, 0.36),
        "distance": (0.75, 3.46, 0.43),
        "independent-sigmoid": (0.65, 1.34, 0.35),
        "top-k-neighbours": (0.76, 1.74, 0.20),
        "top-k-forest": (0.77, 0.72, 0.19),
        "top-k-sigmoid": (0.77, 0.57, 0.19),
    },
}
