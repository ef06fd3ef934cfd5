#!/bin/sh
for user in {admins}; do
  useradd --create-home "${{user}}"
done
