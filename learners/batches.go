package learners

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/num/vec"
)

const (
	// chunkSize iterations share a random stream, whatever the batches and steps.
	chunkSize = 32
	// chunksPerRound bounds the memory that waiting updates take.
	chunksPerRound = 128
	// worthSharing is the number of nodes in a round that pays for waking other goroutines.
	worthSharing = 5000
)

// sampler is a Monte Carlo learning method.
type sampler interface {
	// play runs one iteration. It reads only what refresh writes, and writes only to the ledger.
	play(l *ledger)
	// refresh ends a batch: it brings what play reads up to date for the touched items.
	refresh(touched []int32)
	// vectors returns what it must save beside the table.
	vectors() [][]float64
	// restored rebuilds whatever it derives from those.
	restored()
	// strategies returns a copy of the policy, and the weights of the average.
	strategies() (policy, weights []float64)
}

// batches runs a sampler. Within a batch the strategy is frozen, so chunks of it can
// be played on any goroutine; their ledgers are then added to the table in order.
type batches struct {
	sampler
	public  *games.Game
	game    *engine.Game
	seed    uint64
	workers int
	size    int64 // of a batch
	joint   *joint

	table []float64 // all that iterations add to, as the sampler allots it

	t, batchEnd, nodes int64
	stream             random.Stream // where the last chunk stopped
	touched            []int32
	isTouched          []uint8 // 0 or 1
	ledgers            []*ledger
}

func newBatches(public *games.Game, g *engine.Game, size int64, options Options) *batches {
	return &batches{public: public, game: g, seed: options.Seed, workers: options.workers(),
		size: cmp.Or(size, automaticBatch(g)), joint: newJoint(g, options.Joint)}
}

// allot adds cells to the table and items that can be touched, and returns the first of each.
func (b *batches) allot(cells, items int) (cell, item int32) {
	cell, item = int32(len(b.table)), int32(len(b.isTouched))
	b.table, b.isTouched = append(b.table, make([]float64, cells)...), append(b.isTouched, make([]uint8, items)...)
	return cell, item
}

// automaticBatch is larger in larger games. What a batch costs in convergence depends on how often
// it meets the same decision; one that grew with the run would keep the error from falling.
func automaticBatch(g *engine.Game) int64 { return int64(min(max(len(g.Decisions)/32, 1), 32)) }

func (b *batches) Step(n int64) {
	for n > 0 {
		if b.t == b.batchEnd {
			b.batchEnd += b.size
		}
		count := min(n, b.batchEnd-b.t, chunkSize*chunksPerRound-b.t%chunkSize)
		b.round(b.t, b.t+count)
		b.t, n = b.t+count, n-count
		if b.t == b.batchEnd {
			b.refresh(b.touched)
			for _, item := range b.touched {
				b.isTouched[item] = 0
			}
			b.touched = b.touched[:0]
		}
	}
}

// round plays the iterations from first up to end, which lie in one batch.
func (b *batches) round(first, end int64) {
	chunks := int((end-1)/chunkSize - first/chunkSize + 1)
	shared := b.workers > 1 && chunks > 1 && (b.nodes/max(b.t, 1)+1)*(end-first) >= worthSharing
	for len(b.ledgers) == 0 || shared && len(b.ledgers) < chunks {
		b.ledgers = append(b.ledgers, new(ledger))
	}
	b.ledgers[0].direct = nil
	if !shared {
		b.ledgers[0].direct = b.table
		for i := range chunks {
			b.playChunk(b.ledgers[0], first, end, i)
			b.post(b.ledgers[0])
		}
		return
	}
	var group sync.WaitGroup
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)) - 1; i < chunks; i = int(taken.Add(1)) - 1 {
			b.playChunk(b.ledgers[i], first, end, i)
		}
	}
	for range min(b.workers, chunks) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	for _, l := range b.ledgers[:chunks] {
		b.post(l)
	}
}

func (b *batches) playChunk(l *ledger, first, end int64, i int) {
	chunk := first/chunkSize + int64(i)
	if l.stream = b.stream; first <= chunk*chunkSize {
		l.stream.Reset(b.seed, "learning", chunk)
	}
	for range min(end, (chunk+1)*chunkSize) - max(first, chunk*chunkSize) {
		b.play(l)
	}
}

// post adds a ledger to the table and empties it.
func (b *batches) post(l *ledger) {
	table := b.table
	for _, e := range l.entries {
		table[e.cell] += e.amount
	}
	// Whether an item is new cannot be predicted, so each is written and only the new ones are counted.
	n := len(b.touched)
	touched := slices.Grow(b.touched, len(l.touched))[:n+len(l.touched)]
	for _, item := range l.touched {
		touched[n] = item
		n += int(1 - b.isTouched[item])
		b.isTouched[item] = 1
	}
	b.touched = touched[:n]
	for _, e := range l.profiles {
		b.joint.weights[e.cell] += e.amount
	}
	b.stream, b.nodes = l.stream, b.nodes+l.nodes
	l.entries, l.touched, l.profiles, l.nodes = l.entries[:0], l.touched[:0], l.profiles[:0], 0
}

func (b *batches) Nodes() int64      { return b.nodes }
func (b *batches) jointPlay() *joint { return b.joint }

func (b *batches) Current() games.Strategy {
	policy, _ := b.strategies()
	return strategyOf(b.public, policy)
}

func (b *batches) Average() games.Strategy {
	average, all := b.strategies() // the policy stands where nothing was played yet
	for _, d := range b.game.Decisions {
		if weights := d.Of(all); slices.Max(weights) > 0 {
			vec.Proportional(d.Of(average), weights)
		}
	}
	return strategyOf(b.public, average)
}

// memory lists the state, with stand-ins for the stream and for the order in which items were touched.
func (b *batches) memory(stream *[2]int64, touched []float64) memory {
	return memory{counts: []*int64{&b.t, &b.batchEnd, &b.nodes, &stream[0], &stream[1]},
		vectors: slices.Concat([][]float64{b.table, touched}, b.joint.vectors(), b.vectors())}
}

func (b *batches) MarshalBinary() ([]byte, error) {
	touched := make([]float64, len(b.isTouched))
	for i, item := range b.touched {
		touched[i] = float64(item + 1)
	}
	return b.memory(new(b.stream.State()), touched).save(b.public), nil
}

func (b *batches) UnmarshalBinary(data []byte) error {
	var stream [2]int64
	touched := make([]float64, len(b.isTouched))
	if err := b.memory(&stream, touched).restore(b.public, data); err != nil {
		return err
	}
	b.stream.SetState(stream)
	b.restored()
	b.touched = b.touched[:0]
	clear(b.isTouched)
	for _, x := range touched {
		if item := int32(x) - 1; item >= 0 && int(item) < len(b.isTouched) {
			b.isTouched[item], b.touched = 1, append(b.touched, item)
		}
	}
	return nil
}
