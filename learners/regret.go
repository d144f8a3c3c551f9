package learners

import (
	"math"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// regretVariant is one member of the regret family. With r the counterfactual value
// of an action minus that of the policy, and d(t, α) = t^α / (t^α + 1):
//
//	R ← R·d(t−1, α if R > 0 else β) + r, with r times t if linear, cut off at 0 if plus
//	policy ∝ the positive part of R, or if predictive of R·d(t, α) + predict·r
//
// A variant without α does not discount.
type regretVariant struct {
	name, alias, summary string
	plus, linear         bool

	// The defaults of its parameters; an empty one does not apply.
	alpha, beta, predict, gamma, updates string
}

func regretFamily() (family []Definition) {
	for _, v := range []regretVariant{
		{name: "rm", gamma: "0", updates: "simultaneous", summary: "Regret matching: play in proportion to positive regret, all players at once"},
		{name: "cfr", gamma: "0", summary: "Counterfactual regret minimisation: regret matching, players in turn"},
		{name: "cfr+", alias: "rm+", plus: true, gamma: "1", summary: "CFR that forgets negative regret and favours late iterations"},
		{name: "lcfr", linear: true, gamma: "1", summary: "Linear CFR: iteration t counts t times"},
		{name: "dcfr", alpha: "1.5", beta: "0", gamma: "2", summary: "Discounted CFR: old regrets fade, negative ones faster"},
		{name: "dcfr+", plus: true, alpha: "1.5", gamma: "4", summary: "Discounted CFR that forgets negative regret"},
		{name: "pcfr+", alias: "prm+", plus: true, predict: "1", gamma: "2", summary: "Predictive CFR+: expects the last regret again"},
		{name: "sapcfr+", plus: true, predict: "1/3", gamma: "2", summary: "Predictive CFR+ that trusts a third of the prediction"},
		{name: "pdcfr+", plus: true, alpha: "2.3", predict: "1", gamma: "5", summary: "Predictive and discounted CFR+"},
	} {
		d := localDefinition(v.name, v.summary, v.params(), v.read)
		if v.alias != "" {
			d.Aliases = []string{v.alias}
		}
		family = append(family, d)
	}
	return family
}

func (v regretVariant) params() (params []games.Param) {
	if v.updates == "" {
		v.updates = "alternating"
	}
	for _, p := range []games.Param{
		{Name: "alpha", Default: v.alpha, Help: "positive regret is multiplied by t^alpha / (t^alpha + 1)"},
		{Name: "beta", Default: v.beta, Help: "negative regret is multiplied by t^beta / (t^beta + 1)"},
		{Name: "predict", Default: v.predict, Help: "the weight of the last regret as a guess at the next"},
		gammaParam(v.gamma), updatesParam(v.updates),
	} {
		if p.Default != "" {
			params = append(params, p)
		}
	}
	return params
}

func (v regretVariant) read(args *games.Args) (Rule, Schedule) {
	rule := &regretRule{variant: v, step: vec.Regret{KeepGain: 1, KeepLoss: 1, Weight: 1, Floor: math.Inf(-1), Recall: 1}}
	if v.plus {
		rule.step.Floor = 0
	}
	if v.alpha != "" {
		rule.alpha = bounded(args, "alpha", -100, 100)
	}
	if v.beta != "" {
		rule.beta = bounded(args, "beta", -100, 100)
	}
	if v.predict != "" {
		rule.step.Predict = bounded(args, "predict", 0, 100)
	}
	return rule, Schedule{Memory: 1, Gamma: gamma(args), Simultaneous: simultaneous(args)}
}

type regretRule struct {
	variant     regretVariant
	alpha, beta float64
	step        vec.Regret // the coefficients of iteration t
	t           int64
}

func (r *regretRule) Update(b *Block) {
	if r.t != b.Iteration {
		r.begin(b.Iteration)
	}
	r.step.Update(b.Policy, b.State[0], b.Value, b.Worth)
}

func (r *regretRule) begin(t int64) {
	r.t = t
	if r.variant.linear {
		r.step.Weight = float64(t)
	}
	if r.variant.alpha != "" {
		r.step.KeepGain = discount(t-1, r.alpha)
		if r.variant.predict != "" {
			r.step.Recall = discount(t, r.alpha)
		}
	}
	if r.variant.beta != "" {
		r.step.KeepLoss = discount(t-1, r.beta)
	}
}

// discount is t^α / (t^α + 1), in a form that cannot overflow.
func discount(t int64, alpha float64) float64 { return 1 / (1 + math.Pow(float64(t), -alpha)) }
