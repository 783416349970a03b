jobs:
  syncRate: PT10M
