package plots

import (
	"math"
	"strings"
	"testing"
)

func TestOnlyArrowsWithADirectionAreDrawn(t *testing.T) {
	arrows := []Arrow{{0.2, 0.2, 1e300, 0}, {0.5, 0.2, 0, -1e298}, {0.3, 0.3, 0, 0}, {0.4, 0.4, math.NaN(), 1}}
	dots := []Dot{{Mark{"a", 0, 0}, Empty}, {Mark{"", 1, 0}, HalfFull}, {Mark{"", 0, 1}, Full}}
	for _, panel := range []Panel{Chart{Arrows: arrows, Dots: dots}, Triangle{Arrows: arrows, Dots: dots}} {
		var svg strings.Builder
		if _, err := (Figure{Panels: []Panel{panel}}).Write(&svg, "svg"); err != nil {
			t.Fatal(err)
		}
		if heads := strings.Count(svg.String(), "fill:#8C8C8C"); heads != 2 || strings.Contains(svg.String(), "NaN") {
			t.Errorf("%T has %d arrowheads, or a NaN", panel, heads)
		}
	}
}
