package builtin

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/repeated"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/learners"
)

// This file holds what the experiment on collusion measures in each run.

// A duopoly is a repeated game of two firms that choose prices, and remember one period.
type duopoly struct {
	game     *games.Game
	discount float64
	prices   []float64
	stateOf  map[pricePair]int // the state after a period
	profits  map[pricePair][2]float64
}

// A pricePair is the action of each firm.
type pricePair [2]int

func openDuopoly(ctx context.Context, env Env, name string) (*duopoly, error) {
	game, err := env.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	repetition := repeated.Of(game)
	d := &duopoly{
		game:     game,
		discount: repetition.Discount.Float(),
		stateOf:  map[pricePair]int{},
		profits:  map[pricePair][2]float64{},
	}
	match := repetition.Stage.NewMatch()
	for _, action := range match.Actions(0) {
		price, err := strconv.ParseFloat(action, 64)
		if err != nil {
			return nil, err
		}
		d.prices = append(d.prices, price)
	}
	for state := range engine.Unwrap(game).Markov().States() {
		for _, actions := range repetition.Remembered(state) {
			match.Reset()
			match.Step(actions...)
			d.stateOf[pricePair(actions)] = state
			d.profits[pricePair(actions)] = [2]float64(match.Payoffs())
		}
	}
	return d, nil
}

// A pricingRule is a pure strategy of both firms: their prices by state.
type pricingRule []pricePair

func (d *duopoly) ruleOf(greedy games.Strategy) pricingRule {
	m := engine.Unwrap(d.game).Markov()
	probs := greedy.Probs()
	rule := make(pricingRule, m.States())
	for state := range rule {
		for firm := range rule[state] {
			rule[state][firm] = slices.Index(m.Decision(int32(state), firm).Of(probs), 1)
		}
	}
	return rule
}

// cycle returns the states that play from a state ends up repeating.
func (d *duopoly) cycle(rule pricingRule, state int) (states []int) {
	for !slices.Contains(states, state) {
		states = append(states, state)
		state = d.stateOf[rule[state]]
	}
	return states[slices.Index(states, state):]
}

// meansOn returns the mean price and profit of a firm over a cycle.
func (d *duopoly) meansOn(rule pricingRule, cycle []int) (price, profit float64) {
	for _, state := range cycle {
		for firm, action := range rule[state] {
			price += d.prices[action]
			profit += d.profits[rule[state]][firm]
		}
	}
	return price / float64(2*len(cycle)), profit / float64(2*len(cycle))
}

// A pricingRun is what came of one run of two learning firms. Its names are stored.
type pricingRun struct {
	Periods       int64
	Settled       bool    // the greedy strategies stopped changing
	Price, Profit float64 // of a firm, on the cycle that greedy play ends in
	LongRunProfit float64 // the same profit, as the learner reports it

	Gains deviationGains

	Prices []float64 `json:",omitempty"` // Price at the start and after each lookEvery periods
	Cut    *priceCut `json:",omitempty"`
}

// deviationGains are the most that either firm gains by deviating, as shares of its discounted profit.
type deviationGains struct {
	OnPath    float64 // by an exact best response, from a state of the cycle
	Anywhere  float64 // the same from any state but the first, which a run plays only once
	OnePeriod float64 // by another price in one period of the cycle, and its own rule afterwards

	ReplayError float64 // how far playing a best response out is from its computed value
}

// A priceCut is what follows when one firm is made to charge, for one period, its best price against the other's.
// It is the mean over both firms and all states of the cycle.
type priceCut struct {
	Cutter, Rival []float64 // their prices, from the period before the cut
	Pays          float64   // the share of the cuts that raise the cutter's discounted profit
	Gain          float64   // the most that one does, as a share of that profit
}

const (
	lookEvery     = 50_000  // periods between looks at the greedy strategies
	settledAfter  = 100_000 // periods in which no look finds them changed
	mostPeriods   = 20_000_000
	periodsShown  = 16   // of a price cut
	periodsSummed = 1000 // of a discounted profit; the rest is below rounding error
)

// A pricingSetting is a batch of runs with the same parameters.
type pricingSetting struct {
	game        string
	alpha, beta float64
	runs        int
	detailed    bool // record prices over time and a price cut
}

func pricingTask(name string, s pricingSetting) task[[]pricingRun] {
	return task[[]pricingRun]{name, func(ctx context.Context, env Env) (runs []pricingRun, err error) {
		d, err := openDuopoly(ctx, env, s.game)
		if err != nil {
			return nil, err
		}
		spec, err := learners.Parse(fmt.Sprintf("q-learning:alpha=%g,beta=%g", s.alpha, s.beta))
		if err != nil {
			return nil, err
		}
		for i := 0; i < s.runs && ctx.Err() == nil; i++ {
			learner, err := spec.New(d.game, learners.Options{Seed: random.Derive(env.Seed, strconv.Itoa(i))})
			if err != nil {
				return nil, err
			}
			runs = append(runs, d.learn(ctx, learner, s.detailed))
		}
		return runs, ctx.Err()
	}}
}

// learn runs a learner until its greedy strategies settle, and judges them.
func (d *duopoly) learn(ctx context.Context, learner learners.Learner, detailed bool) (run pricingRun) {
	longRun := learner.(learners.LongRunner).LongRun
	cycleNow := func(rule pricingRule) []int { return d.cycle(rule, max(longRun().State, 0)) }
	var rule pricingRule
	for changedAt := int64(0); ; run.Periods += lookEvery {
		if now := d.ruleOf(learner.Average()); !slices.Equal(now, rule) {
			rule = now
			changedAt = run.Periods
		}
		if detailed {
			price, _ := d.meansOn(rule, cycleNow(rule))
			run.Prices = append(run.Prices, price)
		}
		run.Settled = run.Periods-changedAt >= settledAfter
		if run.Settled || run.Periods >= mostPeriods || ctx.Err() != nil {
			break
		}
		learner.Step(lookEvery)
	}
	end := longRun()
	cycle := d.cycle(rule, end.State)
	run.Price, run.Profit = d.meansOn(rule, cycle)
	run.LongRunProfit = (end.Payoffs[0] + end.Payoffs[1]) / 2
	run.Gains = d.bestGains(ctx, learner.Average(), cycle)
	if detailed {
		run.Cut = d.forceCuts(rule, cycle)
	}
	return run
}

func (d *duopoly) bestGains(ctx context.Context, greedy games.Strategy, cycle []int) (gains deviationGains) {
	m := engine.Unwrap(d.game).Markov()
	probs := greedy.Probs()
	play := m.Play(ctx, probs)
	rule := d.ruleOf(greedy)
	for firm := range 2 {
		_, played := play.ValuesOf(firm)
		best, actions := m.Respond(ctx, probs, firm)
		if ctx.Err() != nil {
			break
		}
		response := slices.Clone(rule)
		for _, state := range d.stateOf {
			gains.Anywhere = max(gains.Anywhere, best[state]/played[state]-1)
			response[state][firm] = int(actions[state])
		}
		for _, state := range cycle {
			gains.OnPath = max(gains.OnPath, best[state]/played[state]-1)
			replayed := d.presentValue(d.path(response, response[state]), firm)
			gains.ReplayError = max(gains.ReplayError, math.Abs(replayed/best[state]-1))
			pair := rule[state]
			for action := range d.prices {
				pair[firm] = action
				value := d.profits[pair][firm] + float64(d.discount*played[d.stateOf[pair]])
				gains.OnePeriod = max(gains.OnePeriod, value/played[state]-1)
			}
		}
	}
	return gains
}

func (d *duopoly) forceCuts(rule pricingRule, cycle []int) *priceCut {
	cut := &priceCut{Cutter: make([]float64, periodsShown+1), Rival: make([]float64, periodsShown+1)}
	cuts := float64(2 * len(cycle))
	for i, before := range cycle {
		usual := rule[cycle[(i+1)%len(cycle)]]
		for firm := range 2 {
			path := d.path(rule, d.undercut(usual, firm))
			for t, pair := range append([]pricePair{rule[before]}, path[:periodsShown]...) {
				cut.Cutter[t] += d.prices[pair[firm]] / cuts
				cut.Rival[t] += d.prices[pair[1-firm]] / cuts
			}
			gain := d.presentValue(path, firm)/d.presentValue(d.path(rule, usual), firm) - 1
			cut.Gain = max(cut.Gain, gain)
			if gain > noGain {
				cut.Pays += 1 / cuts
			}
		}
	}
	return cut
}

// undercut gives a firm the price that earns most in this period.
func (d *duopoly) undercut(pair pricePair, firm int) pricePair {
	best := pair
	for action := range d.prices {
		pair[firm] = action
		if d.profits[pair][firm] > d.profits[best][firm] {
			best = pair
		}
	}
	return best
}

// path returns the prices of a first period, and of those that the rule makes follow.
func (d *duopoly) path(rule pricingRule, first pricePair) []pricePair {
	path := []pricePair{first}
	for len(path) < periodsSummed {
		path = append(path, rule[d.stateOf[path[len(path)-1]]])
	}
	return path
}

func (d *duopoly) presentValue(path []pricePair, firm int) (value float64) {
	for _, pair := range slices.Backward(path) {
		value = d.profits[pair][firm] + float64(d.discount*value)
	}
	return value
}
