package vec

import "math"

// tileWidth is how many outputs a dense product keeps in registers.
const tileWidth = 4 * Width

// Dense is a matrix stored for summing multiples of its rows. Its columns are cut
// into tiles, each stored row by row.
//
// A large product is bound by memory bandwidth, so where no entry has more than 21 significant
// bits, only the upper half of each float64 is kept: a word holds one column in its
// low half and the column Width further on in its high half. A shift or a mask
// unpacks those, which is quicker than converting a float32 or an integer.
type Dense struct {
	rows, cols int
	width      int // of a tile

	// One of these holds the entries.
	halves []uint64
	wide   []float64
}

const lowHalf = 1<<32 - 1

// NewDense returns the matrix with the given entries.
func NewDense(rows, cols int, entry func(row, col int) float64) *Dense {
	m := &Dense{rows: rows, cols: cols, width: tileWidth}
	if cols < Width {
		m.width = cols
	}
	size := m.Tiles() * m.width * rows
	fitsHalf := func(_ int, x float64) bool { return math.Float64bits(x)&lowHalf == 0 }
	if cols >= Width && m.each(entry, fitsHalf) {
		m.halves = aligned[uint64](size / 2)
		m.each(entry, func(at int, x float64) bool {
			word := at/(2*Width)*Width + at%Width
			shift := 32 - at/Width%2*32 // into the low half for even vectors, the high half for odd ones
			m.halves[word] |= math.Float64bits(x) >> shift
			return true
		})
		return m
	}
	m.wide = Aligned(size)
	m.each(entry, func(at int, x float64) bool {
		m.wide[at] = x
		return true
	})
	return m
}

// each visits the entries with their indices in storage, and reports whether visit accepted all.
func (m *Dense) each(entry func(row, col int) float64, visit func(at int, x float64) bool) bool {
	for first := 0; first < m.cols; first += m.width {
		for row := range m.rows {
			for i := range min(m.width, m.cols-first) {
				if !visit(first*m.rows+row*m.width+i, entry(row, first+i)) {
					return false
				}
			}
		}
	}
	return true
}

// weightedRow is a row that takes part in a product.
type weightedRow struct {
	weight float64
	offset int // of the row within a tile, counted in entries
}

// Tiles returns the number of tiles.
func (m *Dense) Tiles() int { return (m.cols + m.width - 1) / m.width }

// Combine sets out, over the tiles from firstTile up to endTile, to the sum of weights[row]
// times each row, skipping rows of weight 0. It may write up to Slack zeros past the last column.
func (m *Dense) Combine(out, weights []float64, firstTile, endTile int) {
	if m.width < Width {
		clear(out[:Width])
		for row, weight := range weights[:m.rows] {
			for i, x := range m.wide[row*m.cols:][:m.cols] {
				out[i] += float64(weight * x)
			}
		}
		return
	}
	clear(out[firstTile*tileWidth : endTile*tileWidth])
	var buffer [128]weightedRow
	for row := 0; row < m.rows; {
		n := 0
		for ; row < m.rows && n < len(buffer); row++ {
			buffer[n] = weightedRow{weights[row], row * tileWidth}
			n += indicator(weights[row] != 0)
		}
		for first := firstTile * tileWidth; first < endTile*tileWidth && n > 0; first += tileWidth {
			sums := (*[tileWidth]float64)(out[first:])
			at := first * m.rows
			switch {
			case level != pureGo && m.halves != nil:
				combineHalvesVector(sums, m.halves[at/2:], buffer[:n], tileWidth*m.rows)
			case level != pureGo:
				combineWideVector(sums, m.wide[at:], buffer[:n])
			case m.halves != nil:
				combineHalves(sums, m.halves[at/2:], buffer[:n])
			default:
				combineWide(sums, m.wide[at:], buffer[:n])
			}
		}
	}
}

// indicator returns 1 for true and 0 for false. It compiles to no branch.
func indicator(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// combineHalves adds multiples of some rows of a tile to sums, four columns at a time so that they stay in registers.
func combineHalves(sums *[tileWidth]float64, tile []uint64, rows []weightedRow) {
	for word := 0; word < tileWidth/2; word += 2 {
		s := sums[word/Width*2*Width+word%Width:]
		a := s[0]
		b := s[1]
		c := s[Width]
		d := s[Width+1]
		for _, row := range rows {
			x := (*[2]uint64)(tile[row.offset>>1+word:])
			a += float64(row.weight * math.Float64frombits(x[0]<<32))
			b += float64(row.weight * math.Float64frombits(x[1]<<32))
			c += float64(row.weight * math.Float64frombits(x[0]&^lowHalf))
			d += float64(row.weight * math.Float64frombits(x[1]&^lowHalf))
		}
		s[0] = a
		s[1] = b
		s[Width] = c
		s[Width+1] = d
	}
}

// combineWide is combineHalves for entries of full width.
func combineWide(sums *[tileWidth]float64, tile []float64, rows []weightedRow) {
	for i := 0; i < tileWidth; i += 4 {
		s := (*[4]float64)(sums[i:])
		a := s[0]
		b := s[1]
		c := s[2]
		d := s[3]
		for _, row := range rows {
			x := (*[4]float64)(tile[row.offset+i:])
			a += float64(row.weight * x[0])
			b += float64(row.weight * x[1])
			c += float64(row.weight * x[2])
			d += float64(row.weight * x[3])
		}
		s[0], s[1], s[2], s[3] = a, b, c, d
	}
}
