#!/bin/sh
printf '{"params": %s}\n' "$1"
