"""The app factory, request guards and the components that pages share."""
