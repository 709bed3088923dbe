FROM node:22-slim
COPY services/pay .
USER node
