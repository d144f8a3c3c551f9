package tableau

import "math/big"

// A Meter counts the work of pivoting, in products of machine words. A budget of work, unlike one of time, gives the
// same answer on every machine. A nil Meter counts nothing.
type Meter struct {
	Work  int64
	Limit int64 // 0 for none
}

// Charge adds the work of an exact pivot on so many cells, each about as long as typical.
// It reports whether the total is within the limit.
func (m *Meter) Charge(cells int, typical *big.Int) bool {
	const overhead = 4 // the fixed cost of an operation on a big.Int, as a length in words
	words := int64(typical.BitLen()/64 + overhead)
	return m.add(int64(cells) * words * words)
}

// ChargeFloats is Charge for a pivot in floating point.
func (m *Meter) ChargeFloats(cells int) bool { return m.add(int64(cells)) }

func (m *Meter) add(work int64) bool {
	if m == nil {
		return true
	}
	m.Work += work
	return m.Limit == 0 || m.Work <= m.Limit
}
