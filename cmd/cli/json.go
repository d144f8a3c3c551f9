package cli

import (
	"errors"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// jsonOptions give the output of encoding/json, with null for the numbers that JSON lacks.
var jsonOptions = json.JoinOptions(
	jsonv1.DefaultOptionsV1(),
	jsontext.EscapeForHTML(false),
	jsontext.WithIndent("  "),
	json.WithMarshalers(json.MarshalToFunc(nullUnlessFinite)),
)

func nullUnlessFinite(encoder *jsontext.Encoder, x float64) error {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return encoder.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported // asks for the default encoding
}

// printJSON writes a result as JSON, piece by piece, as it may be large. NaN and infinities become null.
func (c *console) printJSON(result any) error {
	err := json.MarshalWrite(c.out, result, jsonOptions)
	if err != nil && c.writeErr == nil { // a failure to write is reported when the command ends
		return err
	}
	c.printf("\n")
	return nil
}
