"""Published and independently computed results."""

# Table 3 of Balcázar, Tîrnăucă and Zorrilla (2010), on markbask.txt.
# (support, confidence, negate): the number of partial rules at each of TABLE_3_BOOSTS.
TABLE_3_BOOSTS = (0, 1.05, 1.2)
TABLE_3 = {
    (0.10, 0.7, "none"): (12, 10, 7),
    (0.10, 0.8, "none"): (5, 5, 5),
    (0.10, 0.9, "none"): (4, 4, 0),
    (0.15, 0.7, "none"): (6, 6, 6),
    (0.15, 0.8, "none"): (2, 2, 2),
    (0.15, 0.9, "none"): (0, 0, 0),
    (0.30, 0.7, "none"): (0, 0, 0),
    (0.30, 0.8, "none"): (0, 0, 0),
    (0.30, 0.9, "none"): (0, 0, 0),
    (0.10, 0.7, "all"): (31708, 208, 14),
    (0.10, 0.8, "all"): (20517, 43, 4),
    (0.10, 0.9, "all"): (72, 5, 0),
    (0.15, 0.7, "all"): (13350, 68, 14),
    (0.15, 0.8, "all"): (8529, 20, 5),
    (0.15, 0.9, "all"): (1, 0, 0),
    (0.30, 0.7, "all"): (1686, 28, 8),
    (0.30, 0.8, "all"): (1015, 16, 3),
    (0.30, 0.9, "all"): (0, 0, 0),
}
MARKBASK_CLOSED_SETS = {
    (0.10, "none"): 65,
    (0.15, "none"): 38,
    (0.30, "none"): 7,
    (0.10, "all"): 10000,
    (0.15, "all"): 4289,
    (0.30, "all"): 627,
}
# At support 0.10 and boost 1.05. (confidence, negate): the number of simple rules.
MARKBASK_SIMPLE_RULES = {(0.7, "all"): 28, (0.8, "all"): 10, (0.8, "none"): 10}

# (file, support, confidence): closed sets, the size of B*, and rules by kind at boost 1.05.
COUNTS = {
    ("groceries.csv", 0.01, 0.3): (334, 125, {"partial": 123, "implication": 0, "simple": 0}),
    ("groceries.csv", 0.01, 0.1): (334, None, {"partial": 344, "implication": 0, "simple": 100}),
    ("groceries.csv", 0.001, 0.5): (13465, 5267, {"partial": 4386, "implication": 27}),
    ("mushroom.dat", 0.2, 0.8): (1197, 1144, {"partial": 256, "implication": 126, "simple": 538}),
    ("mushroom.dat", 0.05, 0.8): (12843, 11570, {"partial": 1413}),
    ("chess.dat", 0.6, 0.8): (98393, None, {"partial": 124}),
}

# The running example of Wu, Zhang and Zhang, at support 0.3 and interest 0.05.
SLIDES = [list(x) for x in ["ABD", "ABCD", "BD", "BCDE", "AE", "BDF", "AEF", "CF", "BCF", "ABCDF"]]
SLIDES_PL = {"AB", "BC", "BD", "BF", "CF", "BCD"}
SLIDES_NL = {"AC", "AE", "AF", "BE", "CE", "DE", "DF", "EF", "BCF", "BDF"}
# At CPIR 0.5 and length 4. (antecedent negated, consequent negated): the number of rules.
SLIDES_FORMS = {(False, False): 5, (False, True): 11, (True, False): 5, (True, True): 7}


def read_baskets(path):
    separator = "," if path.suffix == ".csv" else None
    lines = path.read_text(encoding="utf-8").splitlines()
    return [[item.strip() for item in line.split(separator)] for line in lines]
