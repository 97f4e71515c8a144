package main

import (
	"context"
	"fmt"

	"surtido/store"
)

type verifyCommand struct{}

func (verifyCommand) Run(ctx context.Context, s *settings) error {
	return s.withStore(ctx, func(opened *store.Store) error {
		findings, err := opened.Integrity.Verify(ctx)
		if err != nil {
			return err
		}
		broken := 0
		for _, finding := range findings {
			if finding.Broken == 0 {
				fmt.Println("ok     ", finding.Invariant)
				continue
			}
			broken++
			fmt.Printf("BROKEN  %s: %d found, such as\n", finding.Invariant, finding.Broken)
			for _, example := range finding.Examples {
				fmt.Println("         ", printable(example))
			}
		}
		if broken > 0 {
			return fmt.Errorf("%d of %d invariants are broken", broken, len(findings))
		}
		fmt.Printf("All %d invariants hold.\n", len(findings))
		return nil
	})
}
