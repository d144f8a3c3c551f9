package catalog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
)

func ExampleOpen() {
	game, err := catalog.Open(context.Background(), "ecard:citizens=1", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range game.Decisions() {
		fmt.Println(game.Players()[d.Player], "at", d.Name, d.Actions)
	}
	// Output:
	// Emperor side at E+1C v S+1C [emperor citizen]
	// Emperor side at E v S [emperor]
	// Slave side at E+1C v S+1C [slave citizen]
	// Slave side at E v S [slave]
}

func ExampleAll() {
	first := catalog.All()[0]
	fmt.Println(first.Name, "has the parameter", first.Params[0].Name)
	// Output: ecard has the parameter citizens
}

func ExampleKnown() {
	form, err := catalog.Known("ecard:citizens=9")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(form.Value.Exact, "=", form.Value.Formula)
	fmt.Println(form.Opening[0]["emperor"])
	// Output:
	// 2/5 = (citizens·win − loss)/(citizens + 1)
	// 0.1
}
