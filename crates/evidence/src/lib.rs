//! Measurements that end in a signed receipt.
