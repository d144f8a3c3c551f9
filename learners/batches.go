package learners

import (
	"sync"
	"sync/atomic"

	"github.com/nashlab/nashlab/internal/num/random"
)

const (
	// chunkSize iterations share a random stream, whatever the batches and steps.
	chunkSize = 32
	// chunksPerRound bounds the memory that buffered updates take.
	chunksPerRound = 128
	// minParallelNodes is the number of nodes in a round that pays for waking other goroutines.
	minParallelNodes = 5000
)

// sampler is a Monte Carlo learning method.
type sampler interface {
	// iterate runs one iteration. It reads only what endBatch writes, and writes only to the buffer.
	iterate(u *updateBuffer)
	// endBatch computes the policy from the accumulator, for the items that the batch touched.
	// It returns how many nodes of the game it took in.
	endBatch(touched []int32) (nodes int64)
}

// batchRunner runs a sampler, and itself knows nothing of the game. Within a batch the policy is frozen, so chunks
// of it can be played on any goroutine; their buffers are then added to the accumulator in order.
type batchRunner struct {
	sampler     sampler
	accumulator *accumulator
	seed        uint64
	workers     int
	batchSize   int64

	t        int64 // the iterations so far
	batchEnd int64 // the value of t at which the present batch ends
	nodes    int64
	stream   random.Stream // where the last chunk stopped
	buffers  []*updateBuffer
}

// Step implements [Learner].
func (r *batchRunner) Step(n int64) {
	for n > 0 {
		if r.t == r.batchEnd {
			r.batchEnd += r.batchSize
		}
		count := min(n, r.batchEnd-r.t, chunkSize*chunksPerRound-r.t%chunkSize)
		r.playRound(r.t, r.t+count)
		r.t += count
		n -= count
		if r.t == r.batchEnd {
			r.nodes += r.sampler.endBatch(r.accumulator.touched)
			r.accumulator.clearTouched()
		}
	}
}

// Nodes implements [Counter].
func (r *batchRunner) Nodes() int64 { return r.nodes }

// playRound plays the iterations from first up to end, which lie in one batch.
func (r *batchRunner) playRound(first, end int64) {
	chunks := int((end-1)/chunkSize - first/chunkSize + 1)
	if r.workers > 1 && chunks > 1 && r.nodesPerIteration()*(end-first) >= minParallelNodes {
		r.playInParallel(first, end, chunks)
		return
	}
	r.growBuffers(1)
	u := r.buffers[0]
	u.direct = r.accumulator.sums
	for i := range chunks {
		r.playChunk(u, first, end, i)
		r.flush(u)
	}
}

// nodesPerIteration is the mean so far, rounded up.
func (r *batchRunner) nodesPerIteration() int64 { return r.nodes/max(r.t, 1) + 1 }

func (r *batchRunner) playInParallel(first, end int64, chunks int) {
	r.growBuffers(chunks)
	r.buffers[0].direct = nil
	var taken atomic.Int64
	work := func() {
		for {
			i := int(taken.Add(1)) - 1
			if i >= chunks {
				return
			}
			r.playChunk(r.buffers[i], first, end, i)
		}
	}
	var group sync.WaitGroup
	for range min(r.workers, chunks) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	for _, u := range r.buffers[:chunks] {
		r.flush(u)
	}
}

func (r *batchRunner) growBuffers(n int) {
	for len(r.buffers) < n {
		r.buffers = append(r.buffers, new(updateBuffer))
	}
}

// playChunk plays those iterations from first up to end that lie in the round's chunk i.
// A chunk that an earlier round began goes on with that round's stream.
func (r *batchRunner) playChunk(u *updateBuffer, first, end int64, i int) {
	chunk := first/chunkSize + int64(i)
	chunkStart := chunk * chunkSize
	if chunkStart < first {
		u.stream = r.stream
	} else {
		u.stream.Reset(r.seed, "learning", chunk)
	}
	for range min(end, chunkStart+chunkSize) - max(first, chunkStart) {
		r.sampler.iterate(u)
	}
}

// flush takes in what a buffer holds, and empties it.
func (r *batchRunner) flush(u *updateBuffer) {
	r.accumulator.add(u)
	r.stream = u.stream
	r.nodes += u.nodes
	u.reset()
}
