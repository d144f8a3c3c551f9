package catalog_test

import (
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games/catalog"
)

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
