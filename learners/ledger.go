package learners

import "github.com/nashlab/nashlab/internal/num/random"

// ledger is one goroutine's record of what its iterations would add to the table.
type ledger struct {
	stream   random.Stream
	direct   []float64 // the table itself, while no other goroutine plays; the sums come out the same
	entries  []entry
	touched  []int32 // items that need a refresh, with repeats
	profiles []entry // of joint play
	nodes    int64

	// Scratch space for the samplers.
	values  []float64
	choices []int
	_       [64]byte // keeps the next ledger off this one's cache line
}

type entry struct {
	cell   int32
	amount float64
}

func (l *ledger) add(cell int32, amount float64) {
	if l.direct != nil {
		l.direct[cell] += amount
	} else {
		l.entries = append(l.entries, entry{cell, amount})
	}
}

// addAll adds scale times amounts to the cells from first on.
func (l *ledger) addAll(first int32, scale float64, amounts []float64) {
	l.addRegrets(first, scale, amounts, 0)
}

func (l *ledger) touch(item int32) { l.touched = append(l.touched, item) }

// explore draws from the policy, or with chance epsilon uniformly. It also returns the chance of that draw.
func (l *ledger) explore(policy []float64, epsilon float64) (action int, chance float64) {
	if epsilon > 0 && l.stream.Float64() < epsilon {
		action = l.stream.IntN(len(policy))
	} else {
		action = l.stream.Pick(policy)
	}
	return action, explored(policy, action, epsilon)
}

// explored returns the chance that explore draws an action.
func explored(policy []float64, action int, epsilon float64) float64 {
	return epsilon/float64(len(policy)) + float64((1-epsilon)*policy[action])
}

// baselines are running means of sampled values, frozen during a batch like the policy.
type baselines struct {
	owner      *batches
	mean       []float64
	cell, item int32 // the first; each mean has two cells, for the sum and the count of new samples
}

// baselineInertia is how many samples the old mean counts for. Values drift as the players learn.
const baselineInertia = 2

func newBaselines(b *batches, n int) *baselines {
	m := &baselines{owner: b, mean: make([]float64, n)}
	m.cell, m.item = b.allot(2*n, n)
	return m
}

func (m *baselines) observe(l *ledger, i int32, value, weight float64) {
	l.add(m.cell+2*i, float64(weight*value))
	l.add(m.cell+2*i+1, weight)
	l.touch(m.item + i)
}

func (m *baselines) refresh(item int32) {
	i := item - m.item
	fresh := m.owner.table[m.cell+2*i:][:2]
	m.mean[i] = (float64(baselineInertia*m.mean[i]) + fresh[0]) / (baselineInertia + fresh[1])
	clear(fresh)
}

// vectors returns what must be saved. Nil baselines have nothing.
func (m *baselines) vectors() [][]float64 {
	if m == nil {
		return nil
	}
	return [][]float64{m.mean}
}

// estimate returns unbiased values of n actions from the value of the one drawn: each
// is its known baseline (0 if known is nil), and the drawn one gets its surprise times weight.
func (l *ledger) estimate(n int, known []float64, drawn int, value, weight float64) []float64 {
	l.values = append(l.values[:0], make([]float64, n)...)
	copy(l.values, known)
	l.values[drawn] += float64(weight * (value - l.values[drawn]))
	return l.values
}

// addRegrets books weight times each value's lead over the reference, in the cells from first on.
func (l *ledger) addRegrets(first int32, weight float64, values []float64, reference float64) {
	if l.direct != nil {
		cells := l.direct[first:][:len(values)]
		for a, value := range values {
			cells[a] += float64(weight * (value - reference))
		}
		return
	}
	for a, value := range values {
		l.entries = append(l.entries, entry{first + int32(a), weight * (value - reference)})
	}
}
