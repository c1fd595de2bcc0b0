//! The genesift command: small feature panels from medical data, honestly assessed.
