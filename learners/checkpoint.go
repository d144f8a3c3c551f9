package learners

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// stateFormat is the version of a saved state: a header line, then little-endian 64-bit words.
// It changes with their layout. A state from another numerics version is still restored.
const (
	stateMagic   = "nashlab learner "
	stateFormat  = 1
	headerLayout = stateMagic + "format %d numerics %d game %s\n"
)

// checkpoint points to all that a learner must save, in the order in which it is stored.
type checkpoint struct {
	counts  []*int64
	vectors [][]float64
}

func stateHeader(game *games.Game) []byte {
	return fmt.Appendf(nil, headerLayout, stateFormat, engine.Numerics, game.Digest())
}

func (c checkpoint) words() int {
	words := len(c.counts)
	for _, vector := range c.vectors {
		words += len(vector)
	}
	return words
}

func (c checkpoint) save(game *games.Game) []byte {
	header := stateHeader(game)
	data := append(make([]byte, 0, len(header)+8*c.words()), header...)
	for _, count := range c.counts {
		data = binary.LittleEndian.AppendUint64(data, uint64(*count))
	}
	for _, vector := range c.vectors {
		for _, x := range vector {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
		}
	}
	return data
}

// restore changes nothing unless it succeeds.
func (c checkpoint) restore(game *games.Game, data []byte) error {
	header, body, _ := bytes.Cut(data, []byte("\n"))
	var format, numerics int
	var digest string
	_, err := fmt.Sscanf(string(header)+"\n", headerLayout, &format, &numerics, &digest)
	switch {
	case !bytes.HasPrefix(data, []byte(stateMagic)):
		return errors.New("this is not the saved state of a learner")
	case err != nil || format != stateFormat || digest != game.Digest():
		return errors.New("the saved state is for another game, or from another version of the learners")
	case len(body) != 8*c.words():
		return errors.New("the saved state is cut short, or for another learner")
	}
	for _, count := range c.counts {
		*count = int64(binary.LittleEndian.Uint64(body))
		body = body[8:]
	}
	for _, vector := range c.vectors {
		for i := range vector {
			vector[i] = math.Float64frombits(binary.LittleEndian.Uint64(body))
			body = body[8:]
		}
	}
	return nil
}
