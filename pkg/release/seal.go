package release

// sealedRest holds all that belongs to no one text, under a key from all of them.
const sealedRest = sealedFolder + "rest"
