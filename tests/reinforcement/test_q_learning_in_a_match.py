from support.opponents import draw_opponents, late_payoff

from arena import solvers


def test_q_learning_adapts_within_one_match():
    assert late_payoff("q-learning", "tft", 1) > 2.9
    assert late_payoff("q-learning", "always-cooperate", 1) > 4.9
    assert late_payoff("q-learning", "tft", 1, game="commons") > 2.8
    assert late_payoff("q-learning", solvers.stationary([[1, 0, 0]]), 1, game="rock-paper-scissors") > 0.9
    opponents = draw_opponents(60, seed=7)
    gain = sum(late_payoff("q-learning", each.machine, 1) - each.random for each in opponents)
    assert gain / sum(each.best - each.random for each in opponents) >= 0.7
