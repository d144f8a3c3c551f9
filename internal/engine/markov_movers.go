package engine

// moverLists holds the players who have a choice in each state. They are few, since each at least doubles the cells.
type moverLists struct {
	players []int32
	start   []int32 // state s has players[start[s]:start[s+1]]
}

func (m *Markov) listMovers() moverLists {
	lists := moverLists{start: make([]int32, m.States()+1)}
	for s := range int32(m.States()) {
		for p := range m.game.Players {
			if len(m.Decision(s, p).Actions) > 1 {
				lists.players = append(lists.players, int32(p))
			}
		}
		lists.start[s+1] = int32(len(lists.players))
	}
	return lists
}

// Movers returns in order the players who have more than one action in a state. Leaving out the others does not
// change the numbers of the cells.
func (m *Markov) Movers(state int32) []int32 {
	lists := m.movers()
	return lists.players[lists.start[state]:lists.start[state+1]]
}
