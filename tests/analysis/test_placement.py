from fastinv.analysis.placement import Sheet


def test_a_label_without_a_leader_keeps_clear_of_other_markers():
    own, other, (width, height) = (150, 100), (200, 94), (80, 8)
    spot = Sheet((300, 200), [own, other]).beside(own, (width, height))
    gaps = abs(spot.centre[0] - other[0]) - width / 2, abs(spot.centre[1] - other[1]) - height / 2
    assert spot.leader is None and max(gaps) > 18
