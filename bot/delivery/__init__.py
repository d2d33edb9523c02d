"""Makes Discord show the screens: routes, retries and priorities."""
