package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

const (
	// stateCost is what visiting a state costs beside its cells, counted in cells.
	stateCost = 60
	// statesTask is about how many cells make a task worth handing to another core.
	statesTask = 8000
)

// levels cuts a sweep over the states into levels, and each level into tasks. No state
// leads to another of its level, and neighbours keep their order, so visiting the levels
// in turn gives the same bits as the plain sweep. It returns nil if the levels are too small to share.
func (m *Markov) levels() (levels [][][]int32) {
	level, visited := make([]int, m.States()), make([]bool, m.States())
	var states [][]int32
	for _, s := range m.Parts.Order {
		for _, t := range m.Successors(s) {
			if t != mdp.End && visited[t] {
				level[s] = max(level[s], level[t]+1)
			}
		}
		visited[s] = true
		for _, t := range m.Successors(s) {
			if t != mdp.End && !visited[t] { // on a cycle: s must read t before that changes
				level[t] = max(level[t], level[s]+1)
			}
		}
		if level[s] == len(states) {
			states = append(states, nil)
		}
		states[level[s]] = append(states[level[s]], s)
	}
	if len(m.Cell)+stateCost*m.States() < 2*statesTask*len(states) {
		return nil
	}
	for _, own := range states {
		slices.Sort(own) // so that a task's states lie together in memory
		var tasks [][]int32
		first, cost := 0, 0
		for i, s := range own {
			if cost += len(m.Cells(s)) + stateCost; cost >= statesTask || i == len(own)-1 {
				tasks, first, cost = append(tasks, own[first:i+1]), i+1, 0
			}
		}
		levels = append(levels, tasks)
	}
	return levels
}
