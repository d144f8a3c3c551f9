package vec

// tileWidth is how many outputs a dense product keeps in registers.
const tileWidth = 4 * Width

// Dense is a matrix stored for summing multiples of its rows.
// Its columns are cut into tiles, each stored row by row in the narrowest type that
// loses nothing, since a large product waits for memory.
type Dense struct {
	rows, cols int
	width      int     // of a tile
	step       float64 // what a stored 1 stands for

	// One of these holds the entries.
	short  []int16
	narrow []float32
	wide   []float64
}

type stored interface{ int16 | float32 | float64 }

// NewDense returns the matrix with the given entries.
func NewDense(rows, cols int, entry func(row, col int) float64) *Dense {
	m := &Dense{rows: rows, cols: cols, width: tileWidth, step: 0x1p-15}
	if cols < Width {
		m.width = cols
	} else if m.short = store[int16](m, entry); m.short != nil {
		return m
	}
	m.step = 1
	if m.narrow = store[float32](m, entry); m.narrow == nil {
		m.wide = store[float64](m, entry)
	}
	return m
}

// store returns nil if T cannot hold every entry.
func store[T stored](m *Dense, entry func(row, col int) float64) []T {
	data := aligned[T](m.Tiles() * m.width * m.rows)
	for first := 0; first < m.cols; first += m.width {
		for row := range m.rows {
			for i := range min(m.width, m.cols-first) {
				x := entry(row, first+i) / m.step
				if float64(T(x)) != x {
					return nil
				}
				data[first*m.rows+row*m.width+i] = T(x)
			}
		}
	}
	return data
}

// pick is a row that takes part in a product.
type pick struct {
	weight float64
	offset int // of the row within a tile
}

// Tiles returns the number of tiles.
func (m *Dense) Tiles() int { return (m.cols + m.width - 1) / m.width }

// Combine sets out, over the tiles from firstTile up to endTile, to the sum of weights[row]
// times each row, skipping rows of weight 0. It may write up to Slack zeros past the last column.
func (m *Dense) Combine(out, weights []float64, firstTile, endTile int) {
	if m.width < Width {
		out = out[:Width]
		clear(out)
		if m.narrow != nil {
			combineSmall(out[:m.cols], m.narrow, weights[:m.rows])
		} else {
			combineSmall(out[:m.cols], m.wide, weights[:m.rows])
		}
		return
	}
	clear(out[firstTile*tileWidth : endTile*tileWidth])
	var buffer [128]pick
	for row := 0; row < m.rows; {
		n := 0
		for ; row < m.rows && n < len(buffer); row++ {
			buffer[n] = pick{weights[row] * m.step, row * tileWidth}
			n += count(weights[row] != 0)
		}
		for first := firstTile * tileWidth; first < endTile*tileWidth && n > 0; first += tileWidth {
			sums, at := (*[tileWidth]float64)(out[first:]), first*m.rows
			switch {
			case level != pureGo && m.short != nil:
				combineShortVector(sums, m.short[at:], buffer[:n])
			case level != pureGo && m.narrow != nil:
				combineNarrowVector(sums, m.narrow[at:], buffer[:n])
			case level != pureGo:
				combineWideVector(sums, m.wide[at:], buffer[:n])
			case m.short != nil:
				combineTile(sums, m.short[at:], buffer[:n])
			case m.narrow != nil:
				combineTile(sums, m.narrow[at:], buffer[:n])
			default:
				combineTile(sums, m.wide[at:], buffer[:n])
			}
		}
	}
}

// count compiles to a flag, not a branch.
func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func combineSmall[T stored](out []float64, data []T, weights []float64) {
	for row, weight := range weights {
		for i, x := range data[row*len(out):][:len(out)] {
			out[i] += float64(weight * float64(x))
		}
	}
}

func combineTile[T stored](sums *[tileWidth]float64, tile []T, picks []pick) {
	for i := 0; i < tileWidth; i += 4 {
		s := (*[4]float64)(sums[i:])
		a, b, c, d := s[0], s[1], s[2], s[3]
		for _, p := range picks {
			x := (*[4]T)(tile[p.offset+i:])
			a += float64(p.weight * float64(x[0]))
			b += float64(p.weight * float64(x[1]))
			c += float64(p.weight * float64(x[2]))
			d += float64(p.weight * float64(x[3]))
		}
		s[0], s[1], s[2], s[3] = a, b, c, d
	}
}
