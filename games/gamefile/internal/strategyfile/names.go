package strategyfile

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/parse"
)

// nameSet finds a name as it is spelled or else, where that leaves no doubt,
// whatever its case, spacing and Unicode form.
type nameSet struct {
	names        []string
	exact, loose map[string]int
}

func newNameSet(names []string) *nameSet {
	s := &nameSet{names: names, exact: make(map[string]int, len(names))}
	for i, name := range names {
		s.exact[name] = i
	}
	return s
}

// loosen returns a name without its case, spaces and Unicode form.
func loosen(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), ""))
}

// find returns the index of a name, or -1.
func (s *nameSet) find(name string) int {
	if i, ok := s.exact[name]; ok {
		return i
	}
	if s.loose == nil {
		s.loose = make(map[string]int, len(s.names))
		for i, known := range s.names {
			key := loosen(known)
			if _, taken := s.loose[key]; taken {
				i = -1 // two names differ in nothing else
			}
			s.loose[key] = i
		}
	}
	if i, ok := s.loose[loosen(name)]; ok {
		return i
	}
	return -1
}

// index finds the decisions and actions of a game by name.
type index struct {
	decisions []*nameSet           // by player
	lists     map[*string]*nameSet // by the first of a list of actions, as decisions share their lists
}

func newIndex(g *engine.Game) *index {
	x := &index{lists: map[*string]*nameSet{}}
	for p := range g.Players {
		var names []string
		for _, d := range g.DecisionsOf(p) {
			names = append(names, d.Name)
		}
		x.decisions = append(x.decisions, newNameSet(names))
	}
	return x
}

func (x *index) actions(d *engine.Decision) *nameSet {
	if x.lists[&d.Actions[0]] == nil {
		x.lists[&d.Actions[0]] = newNameSet(d.Actions)
	}
	return x.lists[&d.Actions[0]]
}

// describe names a decision in a message.
func describe(g *engine.Game, d *engine.Decision) string {
	return "the decision " + parse.Quote(d.Name) + " of " + parse.Quote(g.Players[d.Player])
}
