package treelist

import "slices"

// complete changes variables that are not fixed until the profile is an equilibrium of a piece. If it cannot, it
// returns fixed variables whose values are to blame, unless the budget is spent.
//
// It branches only on the variables of a conflict, and goes back past those that had no part in a failure, which is
// conflict-directed backjumping (Prosser 1993). Threats against different deviations are thus found one by one, and
// not by trying their combinations.
func (s *searcher) complete(p piece, want concept) (ok bool, blamed []int) {
	if s.spent() {
		return false, nil
	}
	conflict := s.conflict(p, want)
	if conflict == nil {
		return true, nil
	}
	return s.resolve(conflict, p, want)
}

// resolve is complete for a profile with a known conflict.
func (s *searcher) resolve(conflict []int, p piece, want concept) (ok bool, blamed []int) {
	variable := s.firstFree(conflict)
	if variable < 0 {
		return false, conflict
	}
	s.fixed[variable] = true
	defer func() { s.fixed[variable] = false }()
	first := s.current[variable]
	for step := range s.values(variable) {
		s.current[variable] = (first + step) % s.values(variable)
		var causes []int
		if step == 0 {
			ok, causes = s.resolve(conflict, p, want)
		} else {
			ok, causes = s.complete(p, want)
		}
		if ok || !slices.Contains(causes, variable) {
			return ok, causes
		}
		blamed = unionWithout(blamed, causes, variable)
	}
	return false, blamed
}

// eachPureOutcome calls visit with a Nash equilibrium of a piece for each pure outcome that has one, until the budget
// is spent. Its results are those of complete.
func (s *searcher) eachPureOutcome(p piece, visit func()) (ok bool, blamed []int) {
	variable := s.firstFree(s.onPath(nil, p.root))
	if variable < 0 {
		ok, blamed = s.complete(p, concept{})
		if ok {
			visit()
		}
		return ok, blamed
	}
	s.fixed[variable] = true
	defer func() { s.fixed[variable] = false }()
	values := s.values(variable)
	if variable < len(s.mixes) {
		values = len(s.game.Decisions[variable].Actions)
	}
	for value := range values {
		s.current[variable] = value
		found, causes := s.eachPureOutcome(p, visit)
		ok = ok || found
		if !found && !slices.Contains(causes, variable) {
			return ok, causes
		}
		blamed = unionWithout(blamed, causes, variable)
	}
	return ok, blamed
}

// firstFree returns the first of the variables that is not fixed, or -1.
func (s *searcher) firstFree(variables []int) int {
	for _, variable := range variables {
		if !s.fixed[variable] {
			return variable
		}
	}
	return -1
}

func unionWithout(a, b []int, variable int) []int {
	union := slices.DeleteFunc(slices.Concat(a, b), func(v int) bool { return v == variable })
	slices.Sort(union)
	return slices.Compact(union)
}
