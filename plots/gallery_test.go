package plots

import (
	"flag"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"testing"
)

var galleryDir = flag.String("gallery", "", "save every kind of figure in this `folder`, to be looked at")

func sample(xs []float64, f func(float64) float64) []float64 {
	ys := make([]float64, len(xs))
	for i, x := range xs {
		ys[i] = f(x)
	}
	return ys
}

func upTo(n int) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = float64(i)
	}
	return xs
}

func convergence(learners int) Chart {
	chart := Chart{X: Axis{Label: "iterations", Log: true}, Y: Axis{Label: "NashConv", Log: true}}
	xs := sample(upTo(41), func(i float64) float64 { return math.Round(math.Pow(10, i/10)) })
	for k := range learners {
		gap := func(factor float64) []float64 {
			return sample(xs, func(x float64) float64 {
				return factor * math.Pow(x, -0.3-1.2*float64(k)/float64(learners)) * (1 + 0.2*math.Sin(x+float64(k)))
			})
		}
		series := Series{Name: fmt.Sprint("learner ", k), X: xs, Y: gap(1)}
		if k%3 == 0 {
			series.Low, series.High = gap(0.5), gap(1.7)
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func gallery() map[string]Figure {
	nan, inf := math.NaN(), math.Inf(1)
	logs := func(title string, y Axis, ys ...float64) Chart {
		y.Label = "gap"
		xs := sample(upTo(len(ys)), func(i float64) float64 { return math.Pow(10, i) })
		series := []Series{{Name: "a", X: xs, Y: ys}}
		return Chart{Title: title, X: Axis{Label: "iterations", Log: true}, Y: y, Series: series}
	}
	matches := sample(upTo(25), func(i float64) float64 { return math.Pow(10, 2+i/4) })
	mean := func(shift float64) []float64 {
		return sample(matches, func(n float64) float64 { return -0.2 + (math.Sin(n)+shift)/math.Sqrt(n) })
	}
	inverse := func(shift float64) []float64 {
		return sample(upTo(9), func(x float64) float64 { return 1/(x+1) + shift })
	}
	spiral := func(phase float64) []float64 {
		return sample(upTo(400), func(t float64) float64 {
			return 1.0/3 + 0.3*math.Exp(-t/150)*math.Cos(t/10+phase)
		})
	}
	values := make([][]float64, 6)
	for i := range values {
		values[i] = sample(upTo(6), func(j float64) float64 { return math.Tanh((j - float64(i)) / 3) })
	}
	values[5][5] = nan
	long := "a very long name for a learner:alpha=1.5,beta=0,gamma=2,and a great many more parameters than anyone could want to read,last=7"
	markup := "波波攒: $x^2$ <b>&amp; (50%) \\alpha\x1b[0m"
	return map[string]Figure{
		"convergence": {
			Title:   "Four learners",
			Caption: "Lines are medians; bands hold 10% to 90% of seeds.",
			Panels:  []Panel{convergence(4)},
		},
		"crowd": {Title: "Twenty learners", Panels: []Panel{convergence(20)}},
		"references": {Title: "Estimates and exact values", Panels: []Panel{
			Chart{Title: "Mean", X: Axis{Label: "matches", Log: true}, Y: Axis{Label: "payoff"},
				Series: []Series{{Name: "mean", X: matches, Y: mean(0), Low: mean(-2), High: mean(2)}},
				Guides: []Guide{{Name: "exact", Like: "mean", At: -0.2}}},
			Chart{Title: "Points", X: Axis{Label: "citizens"}, Y: Axis{Label: "chance"}, Series: []Series{
				{Name: "formula", Kind: Curve, X: upTo(9), Y: inverse(0)},
				{Name: "formula", Kind: Points, X: upTo(9), Y: inverse(0.01),
					Low: inverse(-0.04), High: inverse(0.06)},
				{Name: "steps", Kind: Steps, X: upTo(9), Y: inverse(0.3)},
			}, Guides: []Guide{{Name: "exact", At: 4.5, Vertical: true}}},
		}},
		"paths": {Title: "Paths", Panels: []Panel{
			Chart{Title: "In the plane", Square: true, X: Axis{Label: "q₁", Max: 1}, Y: Axis{Label: "q₂", Max: 1},
				Series: []Series{
					{Name: "reaction", Kind: Dashed, X: []float64{0, 1}, Y: []float64{0.5, 0}},
					{Name: "path", Kind: Path, X: spiral(0), Y: spiral(2)},
				},
				Marks: []Mark{{"Nash", 1.0 / 3, 1.0 / 3}, {"monopoly", 1, 0.5}}},
			Triangle{Title: "In a triangle", Corners: [3]string{"rock", "paper", "scissors"},
				Series: []Series{{Name: "path", Kind: Path, X: spiral(0), Y: spiral(2.1)}},
				Marks:  []Mark{{"Nash", 1.0 / 3, 1.0 / 3}}},
		}},
		"heat": {Title: "Heat maps", Panels: []Panel{
			HeatMap{Title: "Diverging", XLabel: "mine", YLabel: "theirs", Values: values, Diverging: true,
				Scale: Axis{Label: "value", Min: -1, Max: 1}},
			HeatMap{Title: "Log", Columns: []string{"charge", "attack", "a long action name"},
				Rows:   []string{"low", "high"},
				Values: [][]float64{{0, 1e-9, 1e-3}, {1e-5, 2e-7, 0.1}}, Scale: Axis{Label: "error", Log: true}},
		}},
		"awkward": {Title: "Awkward data", Panels: []Panel{
			logs("Reaches zero", Axis{Log: true}, 1, 1e-3, 0, 0), logs("All zero", Axis{Log: true}, 0, 0, 0),
			logs("Flat", Axis{Log: true}, 0.5, 0.5), logs("Gaps", Axis{Log: true}, 1, 0.5, nan, 0.1, inf, 0.05, 0.04),
			logs("Empty", Axis{Log: true}), logs("One point", Axis{}, -1e-12),
			logs("Noise", Axis{Log: true, Floor: 1e-15}, 1, 1e-9, 1e-17, -1e-17),
			logs("Huge", Axis{}, -1e300, 2e299, 1e300),
			logs("Narrow", Axis{}, 1.0000001, 1.0000003),
		}},
		"labels": {Title: markup, Caption: long + " " + long, Panels: []Panel{Chart{
			Title: long, X: Axis{Label: "迭代次数 (iterations)"}, Y: Axis{Label: "概率, ε ≤ 10⁻³"},
			Series: []Series{
				{Name: "攻击", X: upTo(9), Y: inverse(0)}, {Name: "Ножницы", X: upTo(9), Y: inverse(1)},
				{Name: "حجر ورقة", X: upTo(9), Y: inverse(2)}, {Name: long, X: upTo(9), Y: inverse(3)},
				{Name: "가위 じゃんけん ♠", X: upTo(9), Y: inverse(4)},
			}}}},
	}
}

func TestSaveGallery(t *testing.T) {
	if *galleryDir == "" {
		t.Skip("needs -gallery")
	}
	for name, figure := range gallery() {
		for format := range formats {
			if _, err := figure.Save(filepath.Join(*galleryDir, name+"."+format)); err != nil {
				t.Error(err)
			}
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	figure := gallery()["convergence"]
	for _, format := range []string{"png", "svg", "pdf"} {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if _, err := figure.Write(io.Discard, format); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
