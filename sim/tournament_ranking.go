package sim

import (
	"cmp"
	"math"
	"slices"
)

// Standing is how one agent did in a tournament.
type Standing struct {
	Agent string `json:"agent"`

	// Score is its mean payoff in a random seat, when each other seat holds a random agent, itself included.
	Score float64 `json:"score"`
	// Stderr errs on the large side where the agent fills several seats of a match, whose covariance is not measured.
	Stderr float64 `json:"stderr"`
	// Expected is the exact score, if all agents are strategies.
	Expected *float64 `json:"expected,omitempty"`

	// Beats lists the agents whose scores are lower beyond noise. With 95% confidence, none of these differences in
	// the whole ranking is due to chance (by Bonferroni's bound over all pairs of agents).
	Beats []string `json:"beats"`
	// Rank is 1 plus the number of agents that beat it, so agents that cannot be told apart may share a rank.
	Rank int `json:"rank"`
}

// Ranking returns the standings of a tournament that has been played, the highest score first.
func (t *Tournament) Ranking() []Standing {
	ranking := make([]Standing, len(t.Agents))
	seatings := map[string][]*Seating{} // in which each agent sits
	for i, agent := range t.Agents {
		for s := range t.Seatings {
			if slices.Contains(t.Seatings[s].Agents, agent) {
				seatings[agent] = append(seatings[agent], &t.Seatings[s])
			}
		}
		ranking[i] = t.standing(agent, seatings[agent])
	}
	slices.SortStableFunc(ranking, func(a, b Standing) int { return cmp.Compare(b.Score, a.Score) })

	pairs := float64(len(ranking)*(len(ranking)-1)) / 2
	threshold := math.Sqrt2 * math.Erfinv(1-0.05/pairs) // in standard errors
	rounding := t.rounding()
	for i := range ranking {
		for j := i + 1; j < len(ranking); j++ {
			higher := &ranking[i]
			lower := &ranking[j]
			if higher.Score-lower.Score > threshold*t.stderrOfLead(higher.Agent, lower.Agent, seatings)+rounding {
				higher.Beats = append(higher.Beats, lower.Agent)
				lower.Rank++
			}
		}
	}
	return ranking
}

// placesPerAgent is how many seats one agent fills in all seatings together.
func (t *Tournament) placesPerAgent() float64 {
	return float64(len(t.Seatings) / len(t.Agents) * len(t.Players))
}

// standing returns an agent's score, from the seatings in which it sits.
func (t *Tournament) standing(agent string, seatings []*Seating) Standing {
	var sum, exactSum, variance float64
	isExact := true
	for _, seating := range seatings {
		isExact = isExact && seating.Expected != nil
		for p, seated := range seating.Agents {
			if seated == agent {
				sum += seating.Mean[p]
				exactSum += seating.estimate()[p]
			}
		}
		stderr := t.errorOfSum(seating.Stderr, func(p int) int64 { return indicator(seating.Agents[p] == agent) })
		variance += float64(stderr * stderr)
	}
	places := t.placesPerAgent()
	s := Standing{Agent: agent, Score: sum / places, Stderr: math.Sqrt(variance) / places, Beats: []string{}, Rank: 1}
	if isExact {
		s.Expected = new(exactSum / places)
	}
	return s
}

// stderrOfLead is the standard error of a's score minus b's. It is taken from the margins, which allow for outcomes
// too rare to have shown. Different seatings are independent, so their variances add.
func (t *Tournament) stderrOfLead(a, b string, seatings map[string][]*Seating) float64 {
	variance := 0.0
	add := func(seating *Seating) {
		margin := t.errorOfSum(seating.Margin, func(p int) int64 {
			return indicator(seating.Agents[p] == a) - indicator(seating.Agents[p] == b)
		})
		variance += float64(margin * margin)
	}
	for _, seating := range seatings[a] {
		add(seating)
	}
	for _, seating := range seatings[b] {
		if !slices.Contains(seating.Agents, a) {
			add(seating)
		}
	}
	return math.Sqrt(variance) / z95 / t.placesPerAgent()
}

// errorOfSum bounds the error of a sum of one seating's means, with weights −1, 0 or 1, whatever their covariance:
// standard deviations obey the triangle inequality. If the means have a constant sum, shifting all weights alike
// leaves the error the same, and the best shift makes the bound exact for two players.
func (t *Tournament) errorOfSum(errors []float64, weight func(player int) int64) float64 {
	bound := func(shift float64) (sum float64) {
		for p, e := range errors {
			sum += float64(math.Abs(float64(weight(p))+shift) * e)
		}
		return sum
	}
	if t.ConstantSum {
		return min(bound(-1), bound(0), bound(1))
	}
	return bound(0)
}
