interface Window { __FRAGO_PARAMS__: Record<string, any> }
