// Command sweep removes what an aborted "make testacc" left on the appliance.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"terraform-provider-oneview/internal/acctest/tenant"
	"terraform-provider-oneview/internal/provider"
)

func main() {
	if err := sweep(); err != nil {
		fmt.Fprintln(os.Stderr, "sweep:", err)
		os.Exit(1)
	}
}

func sweep() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	config, configErr := provider.ConfigFromEnvironment()
	settings, settingsErr := tenant.SettingsFromEnvironment()
	if err := errors.Join(configErr, settingsErr); err != nil {
		return err
	}
	appliance, err := tenant.Connect(ctx, config, settings)
	if err != nil {
		return err
	}
	removed := 0
	err = appliance.Sweep(ctx, func(object string) {
		removed++
		fmt.Println("Removed", object)
	})
	fmt.Printf("Objects removed with the prefix %q: %d\n", settings.Prefix, removed)
	return err
}
