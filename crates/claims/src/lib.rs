//! What a message says was done. It sees no file and no figure, so it cannot bend a claim to fit.
