package vec

// tileWidth is how many outputs a dense product keeps in registers.
const tileWidth = 4 * Width

// Dense is a matrix stored for summing multiples of its rows. Its columns are cut
// into tiles, each stored row by row, and as float32 where that loses nothing.
type Dense struct {
	rows, cols int
	width      int // of a tile
	wide       []float64
	narrow     []float32
}

// NewDense returns the matrix with the given entries.
func NewDense(rows, cols int, entry func(row, col int) float64) *Dense {
	m := &Dense{rows: rows, cols: cols, width: tileWidth}
	if cols < Width {
		m.width = cols
	}
	size := (cols + m.width - 1) / m.width * m.width * rows
	m.narrow = aligned[float32](size)
	if !fill(m, m.narrow, entry) {
		m.narrow, m.wide = nil, aligned[float64](size)
		fill(m, m.wide, entry)
	}
	return m
}

func fill[T float32 | float64](m *Dense, data []T, entry func(row, col int) float64) (exact bool) {
	for first := 0; first < m.cols; first += m.width {
		for row := range m.rows {
			for i := range min(m.width, m.cols-first) {
				x := entry(row, first+i)
				if float64(T(x)) != x {
					return false
				}
				data[first*m.rows+row*m.width+i] = T(x)
			}
		}
	}
	return true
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
			buffer[n] = pick{weights[row], row * tileWidth}
			n += count(weights[row] != 0)
		}
		for first := firstTile * tileWidth; first < endTile*tileWidth && n > 0; first += tileWidth {
			sums, at := (*[tileWidth]float64)(out[first:]), first*m.rows
			switch {
			case level != pureGo && m.narrow != nil:
				combineNarrowVector(sums, m.narrow[at:], buffer[:n])
			case level != pureGo:
				combineWideVector(sums, m.wide[at:], buffer[:n])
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

func combineSmall[T float32 | float64](out []float64, data []T, weights []float64) {
	for row, weight := range weights {
		for i, x := range data[row*len(out):][:len(out)] {
			out[i] += float64(weight * float64(x))
		}
	}
}

func combineTile[T float32 | float64](sums *[tileWidth]float64, tile []T, picks []pick) {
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
