package engine

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

const (
	// stateOverhead is what updating a state costs beside its cells, counted in cells.
	stateOverhead = 60
	// cellsPerStateTask is about how many cells make a task worth handing to another worker.
	cellsPerStateTask = 8000
)

// sweepLevels returns the states by level and task, or nil if the levels are too small for workers to share.
func (m *Markov) sweepLevels() (levels [][][]int32) {
	byLevel := m.statesByLevel()
	if len(m.Cell)+stateOverhead*m.States() < 2*cellsPerStateTask*len(byLevel) {
		return nil
	}
	for _, states := range byLevel {
		levels = append(levels, m.splitIntoTasks(states))
	}
	return levels
}

// statesByLevel is level scheduling of the sequential sweep. No state leads to another of its level, and of two
// states joined by an edge, the one that the sweep updates first has the lower level. So updating the levels in
// turn gives the same bits as the sequential sweep.
func (m *Markov) statesByLevel() (byLevel [][]int32) {
	level := make([]int, m.States())
	visited := make([]bool, m.States())
	for _, s := range m.Parts.Order {
		for _, t := range m.Successors(s) {
			if t != mdp.End && visited[t] {
				level[s] = max(level[s], level[t]+1)
			}
		}
		visited[s] = true
		for _, t := range m.Successors(s) {
			if t != mdp.End && !visited[t] { // on a cycle: s must read the value of t before that changes
				level[t] = max(level[t], level[s]+1)
			}
		}
		if level[s] == len(byLevel) {
			byLevel = append(byLevel, nil)
		}
		byLevel[level[s]] = append(byLevel[level[s]], s)
	}
	return byLevel
}

// splitIntoTasks sorts the states of a level, so that those of a task lie together in memory, and cuts them into runs.
func (m *Markov) splitIntoTasks(states []int32) (tasks [][]int32) {
	slices.Sort(states)
	var first, cost int
	for i, s := range states {
		cost += len(m.Cells(s)) + stateOverhead
		if cost >= cellsPerStateTask || i == len(states)-1 {
			tasks = append(tasks, states[first:i+1])
			first = i + 1
			cost = 0
		}
	}
	return tasks
}
