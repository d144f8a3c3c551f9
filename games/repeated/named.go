package repeated

import (
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
)

// round says who cooperated in a round. Any other move counts as defecting.
type round struct {
	own    bool
	others []bool
}

func (r round) othersCooperated() bool { return !slices.Contains(r.others, false) }

// rule gives the chance of cooperating after some rounds, the latest first. A player who does not cooperate defects.
type rule func(past []round) games.Number

// namedStrategy is a strategy that cooperates or defects by what it remembers.
type namedStrategy struct {
	StrategyDefinition
	memory  int // the rounds that it looks at
	newRule func(args *games.Args, s seat) (rule, error)
}

var (
	cooperateParam = games.Param{Name: cooperateRole, Help: "its action (default that of the best symmetric outcome)"}
	defectParam    = games.Param{Name: defectRole, Help: "its action (default that of the worst symmetric equilibrium)"}
)

func withRoles(params ...games.Param) []games.Param {
	return append(params, cooperateParam, defectParam)
}

func namedStrategies() []namedStrategy {
	return []namedStrategy{
		{StrategyDefinition{
			Name:    "cooperate",
			Summary: "Always cooperates",
			Params:  []games.Param{cooperateParam},
		}, 0, plain(func([]round) bool { return true })},
		{StrategyDefinition{
			Name:    "defect",
			Summary: "Always defects",
			Params:  []games.Param{defectParam},
		}, 0, plain(func([]round) bool { return false })},
		{StrategyDefinition{
			Name:    "tit-for-tat",
			Aliases: []string{"tft"},
			Summary: "Cooperates first, then answers a defection with one",
			Params:  withRoles(),
		}, 1, plain(titForTat)},
		{StrategyDefinition{
			Name:    "generous",
			Summary: "Tit-for-tat that forgives some defections",
			Params:  withRoles(games.Param{Name: "forgive", Default: "1/3", Help: "the chance of forgiving one"}),
		}, 1, generous},
		{StrategyDefinition{
			Name:    "tit-for-two-tats",
			Summary: "Defects only after another has twice in a row; needs memory=2",
			Params:  withRoles(),
		}, 2, plain(titForTwoTats)},
		{StrategyDefinition{
			Name:    "grim",
			Aliases: []string{"grim-trigger"},
			Summary: "Cooperates first, and whenever all cooperated in the last round",
			Params:  withRoles(),
		}, 1, plain(grim)},
		{StrategyDefinition{
			Name:    "win-stay-lose-shift",
			Aliases: []string{"pavlov", "wsls"},
			Summary: "Cooperates first, and whenever the last moves were the same",
			Params:  withRoles(),
		}, 1, plain(winStayLoseShift)},
		{StrategyDefinition{
			Name:    "memory-one",
			Summary: "Cooperates with a given chance after each kind of round",
			Params: withRoles(
				games.Param{Name: "first", Default: "1", Help: "in the first round"},
				games.Param{Name: "cc", Help: "after all cooperated"},
				games.Param{Name: "cd", Help: "after it cooperated and another defected"},
				games.Param{Name: "dc", Help: "after it alone defected"},
				games.Param{Name: "dd", Help: "after it and another defected"},
			),
		}, 1, givenChances},
		{StrategyDefinition{
			Name:    "extort",
			Summary: "The extortionate strategy of Press and Dyson (2012), for two players",
			Params: withRoles(
				games.Param{Name: "factor", Default: "3", Help: "its gain over mutual defection, over the other's"},
			),
		}, 1, extort},
	}
}

// plain makes a pure strategy that has no parameters of its own.
func plain(cooperates func(past []round) bool) func(*games.Args, seat) (rule, error) {
	chance := func(past []round) games.Number {
		if cooperates(past) {
			return one
		}
		return games.Number{}
	}
	return func(*games.Args, seat) (rule, error) { return chance, nil }
}

func titForTat(past []round) bool { return len(past) == 0 || past[0].othersCooperated() }

func grim(past []round) bool { return len(past) == 0 || past[0].own && past[0].othersCooperated() }

func winStayLoseShift(past []round) bool {
	return len(past) == 0 || !slices.Contains(past[0].others, !past[0].own)
}

func titForTwoTats(past []round) bool {
	if len(past) < 2 {
		return true
	}
	for other, cooperated := range past[0].others {
		if !cooperated && !past[1].others[other] {
			return false
		}
	}
	return true
}

// memoryOne has the chances of cooperating in the first round, and after cc, cd, dc and dd: the player's own move,
// and then c if all others cooperated.
type memoryOne struct {
	first games.Number
	after [4]games.Number
}

func (m memoryOne) chance(past []round) games.Number {
	if len(past) == 0 {
		return m.first
	}
	kind := 0
	if !past[0].own {
		kind += 2
	}
	if !past[0].othersCooperated() {
		kind++
	}
	return m.after[kind]
}

func generous(args *games.Args, _ seat) (rule, error) {
	forgive := probability(args, "forgive")
	return memoryOne{one, [4]games.Number{one, forgive, one, forgive}}.chance, nil
}

func givenChances(args *games.Args, _ seat) (rule, error) {
	m := memoryOne{first: probability(args, "first")}
	for kind, name := range []string{"cc", "cd", "dc", "dd"} {
		if !args.Given(name) {
			return nil, fault.Inputf("%s is missing; give all four chances, as in memory-one:cc=1,cd=0,dc=1,dd=0", name)
		}
		m.after[kind] = probability(args, name)
	}
	return m.chance, nil
}

// extort is the zero-determinant strategy of Press and Dyson (2012). With x and y the two players' gains over mutual
// defection, the chances after cc, cd, dc and dd are (1, 1, 0, 0) + φ·(x − factor·y), which makes x = factor·y in the
// long run. Here φ is half the largest that keeps them probabilities.
func extort(args *games.Args, s seat) (rule, error) {
	if len(s.shape) != 2 {
		return nil, fault.Inputf("it is for two players, and the game has %d", len(s.shape))
	}
	factor := args.Number("factor")
	if factor.Cmp(one) < 0 {
		args.Reject("factor", "be at least 1")
	}
	other := 1 - s.player
	roles := [2][]int{s.cooperate, s.defect}
	base := s.Stage.Payoffs(s.defect)
	var excess [4]games.Number // x − factor·y
	var widest games.Number
	for kind := range excess {
		moves := make([]int, 2)
		moves[s.player] = roles[kind/2][s.player]
		moves[other] = roles[kind%2][other]
		payoffs := s.Stage.Payoffs(moves)
		excess[kind] = payoffs[s.player].Sub(base[s.player]).Sub(factor.Mul(payoffs[other].Sub(base[other])))
		for _, size := range []games.Number{excess[kind], excess[kind].Neg()} {
			if size.Cmp(widest) > 0 {
				widest = size
			}
		}
	}
	if excess[0].Sign() > 0 || excess[1].Sign() > 0 || excess[2].Sign() < 0 || widest.Sign() == 0 {
		return nil, fault.Inputf("no strategy can enforce a factor of %s at the payoffs of %s, as one can in a prisoner's dilemma",
			factor, s.Stage.Name())
	}
	m := memoryOne{one, [4]games.Number{one, one}}
	for kind, x := range excess {
		m.after[kind] = m.after[kind].Add(x.Quo(widest).Quo(games.Int(2)))
	}
	return m.chance, nil
}
