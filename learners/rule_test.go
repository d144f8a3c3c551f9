package learners_test

import (
	"os"
	"reflect"
	"regexp"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

// labelChecker is a rule that keeps its policy, and holds each lane against the decision that the block names for it.
type labelChecker struct {
	t         *testing.T
	start     games.Strategy
	decisions []games.Decision
	updates   []int // by decision
}

func (c *labelChecker) Update(b *learners.Block) {
	if len(b.Decisions) != b.Lanes {
		c.t.Fatalf("%d decisions in %d lanes", len(b.Decisions), b.Lanes)
	}
	for lane, i := range b.Decisions {
		if i == -1 {
			continue
		}
		c.updates[i]++
		if d := c.decisions[i]; d.Player != b.Player || len(d.Actions) != b.Actions {
			c.t.Fatalf("%+v is in a block of player %d with %d actions", d, b.Player, b.Actions)
		}
		for a, want := range c.start.At(i) {
			if got := b.Policy[a*b.Lanes+lane]; got != want {
				c.t.Fatalf("action %d of decision %d has the probability %v, want %v", a, i, got, want)
			}
		}
	}
}

// A random start tells the decisions apart.
func TestABlockNamesItsDecisions(t *testing.T) {
	for _, name := range []string{"leduc", "liars-dice", "kuhn:players=3", "bobozan", "cournot:firms=3"} {
		t.Run(name, func(t *testing.T) {
			game := open(t, name)
			random := start(t, game, "cfr:start=random", learners.Options{}).Current()
			rule := &labelChecker{t: t, start: random, decisions: game.Decisions()}
			rule.updates = make([]int, len(rule.decisions))
			learners.Local(game, rule, learners.Schedule{}, learners.Options{Start: &random}).Step(1)
			for i, d := range rule.decisions {
				if len(d.Actions) > 1 && rule.updates[i] != 1 {
					t.Errorf("%+v was updated %d times", d, rule.updates[i])
				}
			}
		})
	}
}

// lastIteration is a rule that keeps its policy, and measures the number of the last iteration.
type lastIteration struct{ t int64 }

func (r *lastIteration) Update(b *learners.Block)     { r.t = b.Iteration }
func (r *lastIteration) Measures() map[string]float64 { return map[string]float64{"t": float64(r.t)} }

func TestLocalReportsTheMeasuresOfItsRule(t *testing.T) {
	game := open(t, "kuhn")
	learner := learners.Local(game, new(lastIteration), learners.Schedule{}, learners.Options{})
	learner.Step(7)
	if got := learner.(learners.Measurer).Measures(); len(got) != 1 || got["t"] != 7 {
		t.Errorf("the measures are %v", got)
	}
	if got := run(t, game, "cfr", 7).(learners.Measurer).Measures(); got != nil {
		t.Errorf("cfr has the measures %v", got)
	}
}

// These types get their fields from internal packages, so go doc shows only what their comments list.
func TestCommentsListEveryField(t *testing.T) {
	for typ, path := range map[reflect.Type]string{
		reflect.TypeFor[learners.Block]():    "rule.go",
		reflect.TypeFor[learners.Schedule](): "rule.go",
		reflect.TypeFor[games.Param]():       "../games/args.go",
	} {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		comment := regexp.MustCompile(`(?m)(^//.*\n)+type ` + typ.Name() + ` `).Find(source)
		for field := range typ.Fields() {
			fieldType := regexp.QuoteMeta(field.Type.String())
			line := regexp.MustCompile(`//\t[\w, ]*\b` + field.Name + `\b[\w, ]* ` + fieldType)
			if field.IsExported() && !line.Match(comment) {
				t.Errorf("the comment on %s lacks %s %s", typ, field.Name, field.Type)
			}
		}
	}
}
