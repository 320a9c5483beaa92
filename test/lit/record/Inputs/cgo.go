// Waits until the file that its argument names exists.
package main

// #include <stdlib.h>
import "C"

import (
	"os"
	"time"
)

func main() {
	C.malloc(5000)
	for len(os.Args) > 1 {
		if _, missing := os.Stat(os.Args[1]); missing == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}
