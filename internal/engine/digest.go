package engine

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Digest identifies the players, decisions, moves and payoffs, but not the game's name.
func (g *Game) Digest() string { return g.digest() }

func (g *Game) computeDigest() string {
	hash := sha256.New()
	w := digester{bufio.NewWriter(hash)}
	w.strings(g.Players...)
	w.int(len(g.Decisions))
	for _, d := range g.Decisions {
		w.int(d.Player)
		w.strings(d.Name)
		w.strings(d.Actions...)
	}
	w.int(len(g.Numbers.Exact))
	for _, x := range g.Numbers.Exact {
		_, _ = w.Write(appendRat(w.AvailableBuffer(), x))
	}
	w.strings(g.Form.Name())
	g.Form.digest(w)
	_ = w.Flush() // a hash takes every write
	return hex.EncodeToString(hash.Sum(nil))
}

// digester writes each length before its items, so that no two games read alike.
type digester struct{ *bufio.Writer }

func (w digester) int(n int) { _, _ = w.Write(binary.AppendVarint(w.AvailableBuffer(), int64(n))) }

func (w digester) strings(texts ...string) {
	w.int(len(texts))
	for _, text := range texts {
		w.int(len(text))
		_, _ = w.WriteString(text)
	}
}

func (w digester) arrays(arrays ...[]int32) {
	for _, array := range arrays {
		w.int(len(array))
		for _, n := range array {
			w.int(int(n))
		}
	}
}
