// Package activity records which servers were stopped or cut off, and names the data that there has been.
package activity

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"terraform-provider-oneview/internal/simulator/core"
)

// Family is the record of harm, to which the other families add.
type Family struct {
	*core.Engine

	PowerLog []core.PowerEvent
	Stops    []Stop
	CutOffs  []CutOff
	// Labels describes every data marker that there has been.
	Labels map[string]string

	// ImageBoots has each boot from an image that an iLO had mounted.
	ImageBoots []ImageBoot
	// AfterBoot is told the URI of each server that begins its self-test.
	AfterBoot []func(serverURI string)

	outages []Outage
	// These are by server URI.
	bootEnds map[string]time.Time
	hangs    map[string]bool
}

// New adds the family to an engine.
func New(engine *core.Engine) *Family {
	return &Family{
		Engine: engine, Labels: map[string]string{}, bootEnds: map[string]time.Time{}, hangs: map[string]bool{},
	}
}

func OfProfile(profile core.Object) string {
	if profile == nil {
		return ""
	}
	return fmt.Sprintf(" of profile %q", profile.Name())
}

func NewMarker() string { return uuid.NewString() }
