package plots

import (
	"bytes"
	"image/png"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/nashlab/nashlab/internal/lettering"
)

// A canvas is a page in one file format.
type canvas interface {
	vg.CanvasSizer
	lettering.Canvas
	encode(io.Writer) error
}

var formats = map[string]func(width, height vg.Length) canvas{"png": newPNG, "svg": newSVG, "pdf": newPDF}

const dpi = 180

type pngCanvas struct{ *vgimg.Canvas }

func newPNG(width, height vg.Length) canvas {
	return pngCanvas{vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))}
}

func (c pngCanvas) FillRun(r lettering.Run) { c.Fill(r.Outline()) }

func (c pngCanvas) encode(w io.Writer) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, c.Image())
}

type svgCanvas struct{ *vgsvg.Canvas }

func newSVG(width, height vg.Length) canvas { return svgCanvas{vgsvg.New(width, height)} }

func (c svgCanvas) FillRun(r lettering.Run) { c.FillString(r.Face(), r.At, r.Text) }

// encode adds what vgsvg has no setting for: round joins, and fonts of the same
// widths for viewers without Liberation. Labels cannot match, being escaped.
func (c svgCanvas) encode(w io.Writer) error {
	var b bytes.Buffer
	if _, err := c.WriteTo(&b); err != nil {
		return err
	}
	svg := bytes.Replace(b.Bytes(), []byte("<svg "), []byte(`<svg stroke-linejoin="round" xml:space="preserve" `), 1)
	const family = `style="font-family:Liberation Sans`
	_, err := w.Write(bytes.ReplaceAll(svg, []byte(family), []byte(family+",Arial,Helvetica,sans-serif")))
	return err
}
