package catalog_test

import (
	"math"
	"testing"

	"github.com/nashlab/nashlab/games/catalog"
)

func TestLogitBertrandIsTheMarketOfCalvanoAndOthers(t *testing.T) {
	const nash, monopoly = 1.472926660031, 1.924980919018
	known, err := catalog.Known("logit-bertrand")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]float64{
		"Nash price": nash, "monopoly price": monopoly, "Nash profit": 0.222926660031,
		"monopoly profit": 0.337490459509,
	} {
		fact, _ := known.Fact(name)
		near(t, name, fact.Float, want, 1e-12)
	}
	game := open(t, "logit-bertrand")
	price := func(action int) float64 { return nash + (monopoly-nash)*(1.2*float64(action)/14-0.1) }
	for a := range 15 {
		for b := range 15 {
			own := math.Exp((2 - price(a)) * 4)
			other := math.Exp((2 - price(b)) * 4)
			near(t, "a profit", game.Payoffs([]int{a, b})[0].Float(), (price(a)-1)*own/(1+own+other), 1e-11)
		}
	}
}

func TestLogitBertrandPricesAreBestForThreeFirms(t *testing.T) {
	known, err := catalog.Known("logit-bertrand:firms=3,quality=5,cost=2,mu=1/2")
	if err != nil {
		t.Fatal(err)
	}
	profit := func(own, others float64) float64 {
		weight := math.Exp((5 - own) * 2)
		return (own - 2) * weight / (1 + weight + 2*math.Exp((5-others)*2))
	}
	nash, _ := known.Fact("Nash price")
	monopoly, _ := known.Fact("monopoly price")
	for _, change := range []float64{-1e-5, 1e-5} {
		if p := nash.Float; profit(p+change, p) >= profit(p, p) {
			t.Errorf("a firm gains by changing the Nash price %v by %v", p, change)
		}
		if p := monopoly.Float; profit(p+change, p+change) >= profit(p, p) {
			t.Errorf("the firms gain by changing the monopoly price %v by %v", p, change)
		}
	}
}
