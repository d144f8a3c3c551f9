package plots_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

	"github.com/nashlab/nashlab/plots"
)

func ExampleFigure() {
	figure := plots.Figure{
		Title: "Two ways to close a gap",
		Panels: []plots.Panel{plots.Chart{
			X: plots.Axis{Label: "iterations", Log: true},
			Y: plots.Axis{Label: "gap", Log: true},
			Series: []plots.Series{
				{Name: "slow", X: []float64{1, 100, 1e4}, Y: []float64{1, 0.1, 0.01}},
				{Name: "fast", X: []float64{1, 100, 1e4}, Y: []float64{1, 1e-4, 0}},
			},
			Guides: []plots.Guide{{Name: "target", At: 1e-3}},
		}},
	}
	var file bytes.Buffer // figure.Save("gap.png") would write to disk
	notes, err := figure.Write(&file, "png")
	if err != nil {
		log.Fatal(err)
	}
	image, err := png.DecodeConfig(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(image.Height, "pixels high,", len(notes), "notes")
	// Output: 743 pixels high, 0 notes
}
