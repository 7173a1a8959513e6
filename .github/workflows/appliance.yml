# Runs on a self-hosted runner that can reach the appliance, and so never for a
# pull request. docs/guides/acceptance-tests.md lists the secrets and variables.
name: Appliance

on:
  workflow_dispatch:
    inputs:
      tests:
        description: The tests to run, as for go test -run
        default: ^TestAcc

permissions:
  contents: read

# Two runs would use the same spares, and sweep each other's objects.
concurrency:
  group: appliance

jobs:
  testacc:
    runs-on: [self-hosted, oneview]
    environment: appliance
    timeout-minutes: 2880
    env:
      ONEVIEW_OV_ENDPOINT: ${{ vars.ONEVIEW_OV_ENDPOINT }}
      ONEVIEW_OV_DOMAIN: ${{ vars.ONEVIEW_OV_DOMAIN }}
      ONEVIEW_OV_CA_CERTIFICATE: ${{ vars.ONEVIEW_OV_CA_CERTIFICATE }}
      ONEVIEW_OV_USER: ${{ vars.ONEVIEW_OV_USER }}
      ONEVIEW_TEST_PREFIX: ${{ vars.ONEVIEW_TEST_PREFIX }}
      ONEVIEW_TEST_SPARE_SERVERS: ${{ vars.ONEVIEW_TEST_SPARE_SERVERS }}
      ONEVIEW_TEST_SPARE_DRIVE_ENCLOSURES: ${{ vars.ONEVIEW_TEST_SPARE_DRIVE_ENCLOSURES }}
      ONEVIEW_TEST_STAND_INS: ${{ vars.ONEVIEW_TEST_STAND_INS }}
      ONEVIEW_TEST_APPLIANCE_SETTINGS: ${{ vars.ONEVIEW_TEST_APPLIANCE_SETTINGS }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make testacc
        env:
          ACCTESTS: ${{ inputs.tests }}
          ONEVIEW_TEST_SPARE_DEVICES: ${{ secrets.ONEVIEW_TEST_SPARE_DEVICES }}
          ONEVIEW_OV_PASSWORD: ${{ secrets.ONEVIEW_OV_PASSWORD }}
      - run: make sweep
        if: always()
        env:
          ONEVIEW_OV_PASSWORD: ${{ secrets.ONEVIEW_OV_PASSWORD }}
