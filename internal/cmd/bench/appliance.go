//go:build unix

package main

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"terraform-provider-oneview/internal/acctest/fleet"
	"terraform-provider-oneview/internal/simulator"
)

// appliance is a simulator on loopback. Its replies are delayed and counted only
// during a measurement, so that setting one up is quick.
type appliance struct {
	*httptest.Server
	sim    *simulator.Simulator
	seeder *fleet.Seeder

	measuring atomic.Bool
	requests  atomic.Int64
}

func newAppliance(servers int, taskTime time.Duration) (_ *appliance, err error) {
	a := &appliance{sim: simulator.New(simulator.Options{
		Frames: fleet.Frames(servers), TaskTime: taskTime, DiscardRequests: true,
	})}
	if a.seeder, err = fleet.NewSeeder(a.sim); err != nil {
		return nil, err
	}
	a.Server = httptest.NewTLSServer(a)
	return a, nil
}

func (a *appliance) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if a.measuring.Load() {
		a.requests.Add(1)
		time.Sleep(latency)
	}
	a.sim.ServeHTTP(w, r)
}

func (a *appliance) certificatePEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.Certificate().Raw})
}

func (a *appliance) profiles() int { return len(a.sim.List(simulator.ProfilesPath)) }

func (a *appliance) measure(title string, command func() (usage, error)) (line, error) {
	a.requests.Store(0)
	a.measuring.Store(true)
	defer a.measuring.Store(false)
	start := time.Now()
	used, err := command()
	return line{work: title, requests: a.requests.Load(), wall: time.Since(start), usage: used}, err
}
